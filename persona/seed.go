package persona

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"hash/fnv"
	"strconv"
	"strings"
)

// RandomSeed returns a new seed that is short and easy to retype, such as "kodu-mavi-resa".
func RandomSeed() string {
	const consonants, vowels = "bdfghjkmnprstvwz", "aeiou"
	var noise [12]byte
	rand.Read(noise[:])
	var seed []byte
	for i, b := range noise {
		if i > 0 && i%4 == 0 {
			seed = append(seed, '-')
		}
		letters := consonants
		if i%2 == 1 {
			letters = vowels
		}
		seed = append(seed, letters[int(b)%len(letters)])
	}
	return string(seed)
}

// draw returns the seed's number below n for one trait. Each trait is hashed apart, so adding a trait moves no other.
//
// Users keep seeds in their configuration: the hash, the trait names and the tables are a stored format.
func draw(seed, trait string, n int) int {
	sum := sha256.Sum256([]byte(trait + "\x00" + seed))
	return int(binary.BigEndian.Uint64(sum[:]) % uint64(n))
}

func pick[T any](seed, trait string, choices []T) T {
	return choices[draw(seed, trait, len(choices))]
}

// forkSeed returns the seed in a form that reaches ChromiumFish whole. Chromium trims its arguments and the fork reads
// this one as ASCII, so any other seed goes as the number that the fork's own hash gives for its bytes.
func forkSeed(seed string) string {
	unprintable := func(r rune) bool { return r < ' ' || r > '~' }
	if !strings.ContainsFunc(seed, unprintable) && seed == strings.TrimSpace(seed) {
		return seed
	}
	hash := fnv.New64a()
	hash.Write([]byte(seed))
	return strconv.FormatUint(hash.Sum64(), 10)
}
