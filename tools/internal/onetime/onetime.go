// Package onetime makes the time-based codes of an authenticator app. Its errors quote no part of a key.
package onetime

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

const (
	// minKeyLength is that of the shortest keys that sites give out. Anything shorter is a password, or was cut.
	minKeyLength = 16
	// margin is the least time that a code has left when it is typed.
	margin = 5 * time.Second
)

var algorithms = map[string]otp.Algorithm{
	"SHA1": otp.AlgorithmSHA1, "SHA256": otp.AlgorithmSHA256, "SHA512": otp.AlgorithmSHA512,
}

// Key is what a site gave out when its second factor was set up.
type Key struct {
	base32  string
	options totp.ValidateOpts
}

// Parse reads a base32 key, in any letter case and grouping, or an otpauth address.
func Parse(text string) (Key, error) {
	text = strings.TrimSpace(text)
	key := Key{base32: text, options: totp.ValidateOpts{Period: 30, Digits: otp.DigitsSix}}
	if strings.HasPrefix(strings.ToLower(text), "otpauth") {
		if err := key.readAddress(text); err != nil {
			return Key{}, err
		}
	}
	isFiller := func(char rune) bool { return unicode.IsSpace(char) || char == '-' || char == '=' }
	key.base32 = strings.ToUpper(strings.Join(strings.FieldsFunc(key.base32, isFiller), ""))
	if _, err := key.Code(time.Now()); err != nil || len(key.base32) < minKeyLength {
		return Key{}, errors.New("it has no base32 key, which is 16 or more of the letters A-Z and the digits 2-7")
	}
	return key, nil
}

// readAddress is stricter than the library, which takes a default for any value that it doesn't know, and so would
// give wrong codes.
func (k *Key) readAddress(text string) error {
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Scheme != "otpauth":
		return errors.New("it is no valid address of the form otpauth://totp/NAME?secret=KEY")
	case strings.EqualFold(address.Host, "hotp"):
		return errors.New("it is an hotp address, whose codes follow a counter and not the time")
	case !strings.EqualFold(address.Host, "totp"):
		return errors.New("its address does not start with otpauth://totp/")
	}
	// An address that was copied from a page's source has its ampersands escaped.
	query, err := url.ParseQuery(strings.ReplaceAll(address.RawQuery, "&amp;", "&"))
	if err != nil {
		return errors.New("the part of its address after ? is not valid")
	}
	digits, err := strconv.Atoi(cmp.Or(query.Get("digits"), "6"))
	if err != nil || digits < 6 || digits > 10 {
		return errors.New("its digits are not a number from 6 to 10")
	}
	period, err := strconv.ParseUint(cmp.Or(query.Get("period"), "30"), 10, 16)
	if err != nil || period == 0 {
		return errors.New("its period is not a number of seconds")
	}
	algorithm, known := algorithms[strings.ToUpper(cmp.Or(query.Get("algorithm"), "SHA1"))]
	if !known {
		return errors.New("its algorithm is not SHA1, SHA256 or SHA512")
	}
	k.base32 = query.Get("secret")
	k.options = totp.ValidateOpts{Period: uint(period), Digits: otp.Digits(digits), Algorithm: algorithm}
	return nil
}

// Code returns the code of that moment.
func (k Key) Code(now time.Time) (string, error) {
	return totp.GenerateCodeCustom(k.base32, now, k.options)
}

// Delay returns the time until the next code if the present one is about to expire, and otherwise 0.
func (k Key) Delay(now time.Time) time.Duration {
	period := time.Duration(k.options.Period) * time.Second
	left := period - time.Duration(now.UnixNano())%period
	if left < min(margin, period/2) {
		return left
	}
	return 0
}

// Spellings returns the key in one piece, and in the groups of four in which sites show it.
func (k Key) Spellings() []string {
	var groups []string
	for start := 0; start < len(k.base32); start += 4 {
		groups = append(groups, k.base32[start:min(start+4, len(k.base32))])
	}
	return []string{k.base32, strings.Join(groups, " ")}
}
