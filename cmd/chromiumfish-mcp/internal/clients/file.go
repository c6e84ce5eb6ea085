package clients

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const maxConfigSize = 64 << 20

// configFile is a config as it was when read.
type configFile struct {
	path string
	info fs.FileInfo // nil when there is no file yet
	text string
}

func readConfig(path string) (configFile, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && exists(path):
		return configFile{}, errors.New("it is a link to a file that does not exist")
	case errors.Is(err, fs.ErrNotExist):
		return configFile{path: path}, nil
	case err != nil:
		return configFile{}, err
	case !info.Mode().IsRegular():
		return configFile{}, errors.New("it is not a regular file")
	case info.Size() > maxConfigSize:
		return configFile{}, fmt.Errorf("it is larger than %d MiB", maxConfigSize>>20)
	}
	data, err := os.ReadFile(path)
	return configFile{path, info, string(data)}, err
}

// replace swaps in the new text with one rename, and returns the path of the
// backup, which is empty for a new file. A symbolic link stays a link.
func (f configFile) replace(text string) (backup string, err error) {
	target := f.path
	switch {
	case f.info == nil:
		err = os.MkdirAll(filepath.Dir(target), 0o700)
	case f.info.Mode()&0o200 == 0:
		err = errors.New("it is read-only")
	default:
		target, err = filepath.EvalSymlinks(target)
	}
	if err != nil {
		return "", err
	}
	temporary, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target)+".*")
	if err != nil {
		return "", err
	}
	defer os.Remove(temporary.Name())
	if err := f.fill(temporary, text); err != nil {
		return "", err
	}
	if f.info != nil {
		if backup, err = f.backUp(); err != nil {
			return "", fmt.Errorf("can't back it up: %w", err)
		}
	}

	// A running client may save its config at any time, and takes no lock of ours.
	now, err := readConfig(f.path)
	if err == nil && now.text != f.text {
		err = errors.New("another program changed it meanwhile")
	}
	if err == nil {
		err = os.Rename(temporary.Name(), target)
	}
	if err != nil && backup != "" {
		os.Remove(backup)
	}
	return backup, err
}

// backUp takes the first free name. It stays beside a link, not beside the
// link's target, which is often in a repository of dot files.
func (f configFile) backUp() (string, error) {
	for n := 1; ; n++ {
		path := fmt.Sprintf("%s.chromiumfish-%d.bak", f.path, n)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		if err := f.fill(file, f.text); err != nil {
			os.Remove(path)
			return "", err
		}
		return path, nil
	}
}

// fill writes and closes a new file, with the config's owner and mode.
func (f configFile) fill(file *os.File, text string) error {
	_, err := file.WriteString(text)
	if err == nil && f.info != nil {
		copyOwner(file, f.info)
		err = file.Chmod(f.info.Mode().Perm())
	}
	return errors.Join(err, file.Sync(), file.Close())
}
