package tools

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"
)

const (
	shelfSize = 64
	// shelfBytes bounds what a shelf holds beside its newest value.
	shelfBytes = 16 << 20
)

// shelf keeps the latest few values under tokens that can't be guessed.
type shelf[T any] struct {
	mu    sync.Mutex
	items []shelved[T]
	bytes int
}

type shelved[T any] struct {
	token string
	value T
	bytes int
}

func (s *shelf[T]) put(value T, bytes int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.items) >= shelfSize || s.bytes > shelfBytes {
		s.remove(0)
	}
	token := strings.ToLower(rand.Text()[:8])
	s.items, s.bytes = append(s.items, shelved[T]{token, value, bytes}), s.bytes+bytes
	return token
}

func (s *shelf[T]) remove(at int) {
	s.bytes -= s.items[at].bytes
	s.items = slices.Delete(s.items, at, at+1)
}

// get returns a value; with take, for the only time.
func (s *shelf[T]) get(token string, take bool) (value T, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.items, func(item shelved[T]) bool { return item.token == token })
	if at < 0 {
		return value, false
	}
	if value = s.items[at].value; take {
		s.remove(at)
	}
	return value, true
}
