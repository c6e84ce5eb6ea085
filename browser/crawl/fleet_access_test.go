package crawl

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nkeys"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/natstest"
)

// expectWorks crawls a page through the broker.
func expectWorks(t *testing.T, q Queue) {
	t.Helper()
	startWorker(t, q, workerOf(titled("T"), 1))
	expectAllRead(t, startRun(t, q, Options{}, "http://a.test/")())
}

// expectRefused has both sides fail with a message, which must not show the password.
func expectRefused(t *testing.T, q Queue, message string) {
	t.Helper()
	_, dialErr := DialFleet(t.Context(), q, nil)
	for _, err := range []error{dialErr, Worker{}.Run(t.Context(), q)} {
		expect.Error(t, err, message)
		if strings.Contains(err.Error(), "hunter") {
			t.Errorf("the password is in %q", err)
		}
	}
}

func TestBrokerWithPassword(t *testing.T) {
	t.Parallel()
	address := natstest.Start(t, `authorization {user: ann, password: "hunter/2,@"}`).Address
	expectWorks(t, Queue{URL: "nats://ann:hunter%2F2%2C%40@" + address})
	expectRefused(t, Queue{URL: "nats://ann:hunter3@" + address}, "Give USER:PASSWORD@")
	expectRefused(t, Queue{URL: "nats://" + address}, "Give USER:PASSWORD@")
	for _, start := range []string{"nats://ann:hunter/2@", "nats://hunter:1/2@", "nats://hunter:1,2@", "http://", ""} {
		expectRefused(t, Queue{URL: start + address}, "--queue takes a URL such as")
	}
}

func TestBrokerWithToken(t *testing.T) {
	t.Parallel()
	address := natstest.Start(t, `authorization {token: hunter2}`).Address
	expectWorks(t, Queue{URL: "nats://hunter2@" + address})
	expectRefused(t, Queue{URL: "nats://hunter3@" + address}, "the broker at nats://"+address+" can't be used")
}

func TestUserWithFewRightsAndNoMemoryStore(t *testing.T) {
	t.Parallel()
	const subjects = `["chromiumfish.>", "_INBOX.>", "$JS.>", "$O.chromiumfish-results.>"]`
	address := natstest.Start(t, `accounts {crawl {jetstream {max_mem: 0, max_file: 100MB}, users: [
		{user: a, password: a, permissions: {publish: `+subjects+`, subscribe: `+subjects+`}}]}}`).Address
	q := Queue{URL: "nats://a:a@" + address}
	startWorker(t, q, workerOf(titled(strings.Repeat("T", 300_000)), 1))
	expectAllRead(t, startRun(t, q, Options{}, "http://a.test/")())
}

func TestBrokerThatIsNoUse(t *testing.T) {
	t.Parallel()
	server := natstest.StartPlain(t)
	expectRefused(t, Queue{URL: server.URL()}, "has no JetStream. Start nats-server with -js")
	server.Kill()
	_, err := DialFleet(t.Context(), queueAt(server.URL()), nil)
	expect.Error(t, err, "Check that nats-server runs there")
}

func TestBrokerWithTLS(t *testing.T) {
	t.Parallel()
	cert, key := selfSigned(t)
	config := fmt.Sprintf("tls {cert_file: %q, key_file: %q, ca_file: %q, verify: true}", cert, key, cert)
	url := natstest.Start(t, config).URL()
	expectWorks(t, Queue{URL: url, CA: cert, Cert: cert, Key: key})
	expectRefused(t, Queue{URL: url}, "--queue-ca")
	expectRefused(t, Queue{URL: url, CA: cert}, "--queue-cert")
	expectRefused(t, Queue{URL: url, CA: cert, Cert: cert}, "needs both")
	expectRefused(t, Queue{URL: url, CA: key + ".missing"}, ".missing")
	// A broker with no TLS must not get the password in the clear.
	expectRefused(t, Queue{URL: natstest.Start(t).URL(), CA: cert}, "secure connection not available")
}

// selfSigned writes a certificate that serves as the authority, the server's and the client's.
func selfSigned(t *testing.T) (certPath, keyPath string) {
	public, private, err := ed25519.GenerateKey(nil)
	expect.NoError(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "test"
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	expect.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	expect.NoError(t, err)
	write := func(kind string, data []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		expect.Write(t, path, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data})))
		return path
	}
	return write("CERTIFICATE", cert), write("PRIVATE KEY", key)
}

func TestBrokerWithCredentialsFile(t *testing.T) {
	t.Parallel()
	operator, _ := nkeys.CreateOperator()
	system, _ := nkeys.CreateAccount()
	account, _ := nkeys.CreateAccount()
	user, _ := nkeys.CreateUser()
	const unlimited = `"subs":-1,"data":-1,"payload":-1`
	limits := `"limits":{` + unlimited + `,"conn":-1,"disk_storage":-1,"mem_storage":-1,"streams":-1,"consumer":-1}`
	url := natstest.Start(t,
		fmt.Sprintf("operator: %q", signClaims(t, operator, operator, `"type":"operator"`)),
		"system_account: "+publicKey(system),
		"resolver: MEMORY",
		fmt.Sprintf("resolver_preload {%s: %q, %s: %q}",
			publicKey(system), signClaims(t, operator, system, `"type":"account"`),
			publicKey(account), signClaims(t, operator, account, `"type":"account",`+limits)),
	).URL()
	seed, _ := user.Seed()
	path := filepath.Join(t.TempDir(), "user.creds")
	const block = "-----BEGIN %[1]s-----\r\n%[2]s\r\n------END %[1]s------\r\n\r\n"
	expect.Write(t, path, fmt.Sprintf(block, "NATS USER JWT", signClaims(t, account, user, `"type":"user",`+unlimited))+
		fmt.Sprintf(block, "USER NKEY SEED", seed))
	expectWorks(t, Queue{URL: url, Credentials: path})
	expectRefused(t, Queue{URL: url}, "--queue-creds")
	expectRefused(t, Queue{URL: url, Credentials: path + ".missing"}, ".missing")
}

func publicKey(pair nkeys.KeyPair) string {
	key, _ := pair.PublicKey()
	return key
}

// signClaims makes the kind of JWT that NATS uses.
func signClaims(t *testing.T, issuer, subject nkeys.KeyPair, fields string) string {
	claims, err := json.Marshal(map[string]any{
		"iss": publicKey(issuer), "sub": publicKey(subject), "nats": json.RawMessage(`{"version":2,` + fields + `}`),
	})
	expect.NoError(t, err)
	encode := base64.RawURLEncoding.EncodeToString
	signed := encode([]byte(`{"typ":"JWT","alg":"ed25519-nkey"}`)) + "." + encode(claims)
	signature, err := issuer.Sign([]byte(signed))
	expect.NoError(t, err)
	return signed + "." + encode(signature)
}
