package download

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
)

const maxLinkTarget = 4096

// entry is one member of an archive, in either format.
type entry struct {
	name     string
	mode     fs.FileMode
	target   string // of a symbolic or hard link
	hardLink bool
	content  io.Reader
}

// archiveReader calls visit for each member, until one call fails.
type archiveReader func(path string, visit func(entry) error) error

func readTarGz(path string, visit func(entry) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	archive := tar.NewReader(plain)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		err = visit(entry{
			name:     header.Name,
			mode:     header.FileInfo().Mode(),
			target:   header.Linkname,
			hardLink: header.Typeflag == tar.TypeLink,
			content:  archive,
		})
		if err != nil {
			return err
		}
	}
}

func readZip(path string, visit func(entry) error) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, file := range archive.File {
		if err := visitZipFile(file, visit); err != nil {
			return err
		}
	}
	return nil
}

func visitZipFile(file *zip.File, visit func(entry) error) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	member := entry{name: file.Name, mode: file.Mode(), content: content}
	if member.mode&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, maxLinkTarget+1))
		if err != nil {
			return err
		}
		member.target = string(target)
	}
	return visit(member)
}
