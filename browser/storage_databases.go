package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/js"
)

// maxSavedDatabases bounds the bytes of all databases in a saved file, so that it stays small enough to be read.
const maxSavedDatabases = 24 << 20

// database is an IndexedDB database in Playwright's format.
type database struct {
	Name    string        `json:"name"`
	Version uint64        `json:"version"`
	Stores  []objectStore `json:"stores"`
}

type objectStore struct {
	Name          string `json:"name"`
	AutoIncrement bool   `json:"autoIncrement"`
	keyPath
	Indexes []storeIndex `json:"indexes"`
	// Records have key or keyEncoded, and value or valueEncoded, which only the script decodes.
	Records []map[string]json.RawMessage `json:"records"`
}

type storeIndex struct {
	Name string `json:"name"`
	keyPath
	MultiEntry bool `json:"multiEntry"`
	Unique     bool `json:"unique"`
}

type keyPath struct {
	// KeyPath is a pointer, since the empty path, which makes a value its own key, is a path too.
	KeyPath      *string  `json:"keyPath,omitempty"`
	KeyPathArray []string `json:"keyPathArray,omitempty"`
}

// check gives a database from a file the empty lists that it leaves out, and reports what is wrong with it.
func (db *database) check() error {
	if db.Version == 0 {
		return fault.Invalidf("the IndexedDB database %q has no version", db.Name)
	}
	db.Stores = orEmpty(db.Stores)
	for i := range db.Stores {
		store := &db.Stores[i]
		store.Indexes = orEmpty(store.Indexes)
		store.Records = orEmpty(store.Records)
	}
	return nil
}

// dropKeyless removes the records that need a key and have none, and returns how many. Playwright writes such
// records for the keys 0 and "".
func (db *database) dropKeyless() (dropped int) {
	for i := range db.Stores {
		store := &db.Stores[i]
		if store.KeyPath != nil || store.KeyPathArray != nil || store.AutoIncrement {
			continue
		}
		before := len(store.Records)
		store.Records = slices.DeleteFunc(store.Records, func(record map[string]json.RawMessage) bool {
			return record["key"] == nil && record["keyEncoded"] == nil
		})
		dropped += before - len(store.Records)
	}
	return dropped
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// runStorage calls a function of the storage script. out may be nil.
func (d *document) runStorage(ctx context.Context, out any, name string, argument any) error {
	text, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	reply, err := d.invoke(ctx, js.Storage(), true, name, string(text))
	if err != nil {
		return err
	}
	encoded, _ := reply.Result.Value.(string)
	answer := struct {
		Value   any
		Failure string
	}{Value: out}
	if err := json.Unmarshal([]byte(encoded), &answer); err != nil {
		return err
	}
	if answer.Failure != "" {
		return errors.New(Clip(answer.Failure, 300))
	}
	return nil
}

func (d *document) writeDatabases(ctx context.Context, databases []database) error {
	for _, db := range databases {
		if err := d.runStorage(ctx, nil, "writeDatabase", db); err != nil {
			return fault.Invalidf("the IndexedDB database %q was not loaded: %w", db.Name, err)
		}
	}
	return nil
}

// databaseReader adds databases to a state until that is full.
type databaseReader struct {
	state *StorageState
	bytes int
}

// readAll reads an origin's databases. One that fails is named in the state, and spoils no other.
func (r *databaseReader) readAll(ctx context.Context, d *document, origin *originState) error {
	var names []string
	if err := d.runStorage(ctx, &names, "databaseNames", nil); err != nil {
		return err
	}
	for _, name := range names {
		subject := fmt.Sprintf("the IndexedDB database %.100q", name)
		gaps, err := r.read(ctx, d, origin, name)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			r.state.noteNotCarried(origin.Origin, fmt.Sprintf("%s, as %v", subject, err))
		}
		for _, gap := range gaps {
			r.state.noteNotCarried(origin.Origin, fmt.Sprintf("of %s, %s", subject, gap))
		}
	}
	return nil
}

func (r *databaseReader) read(ctx context.Context, d *document, origin *originState, name string) ([]string, error) {
	var found struct {
		Database database
		Gaps     []string
	}
	if err := d.runStorage(ctx, &found, "readDatabase", name); err != nil {
		return nil, err
	}
	// The size counts as it will be in the file, four levels deep.
	indented, err := json.MarshalIndent(found.Database, "        ", "  ")
	if err != nil {
		return nil, err
	}
	if r.bytes+len(indented) > maxSavedDatabases {
		return nil, fmt.Errorf("a file holds at most %d MiB of databases", maxSavedDatabases>>20)
	}
	r.bytes += len(indented)
	origin.IndexedDB = append(origin.IndexedDB, found.Database)
	return found.Gaps, nil
}
