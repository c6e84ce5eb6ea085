package crawl

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// Shard is one of count parts, numbered from 1. The zero value is everything.
type Shard struct {
	index, count int
}

// ParseShard reads "I/N". An empty text is the zero Shard.
func ParseShard(s string) (Shard, error) {
	if s == "" {
		return Shard{}, nil
	}
	before, after, _ := strings.Cut(s, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return Shard{}, shardError(s)
	}
	return Shard{index, count}, nil
}

func (s Shard) check() error {
	if s != (Shard{}) && (s.index < 1 || s.index > s.count) {
		return shardError(fmt.Sprintf("%d/%d", s.index, s.count))
	}
	return nil
}

func shardError(text string) error {
	return fmt.Errorf("shard %q is not valid; write I/N with I from 1 to N, as in 2/4", text)
}

// owns goes by the URL alone, so that machines agree whatever the input's order.
func (s Shard) owns(url string) bool {
	if s.count == 0 {
		return true
	}
	sum := sha256.Sum256([]byte(url))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.count) == uint64(s.index-1)
}
