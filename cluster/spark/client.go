package spark

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// TokenVariable names the environment variable from which Spark's own clients take a token.
const TokenVariable = "SPARK_CONNECT_AUTHENTICATE_TOKEN"

const (
	defaultPort = "15002"
	// mostMessageBytes is the server's own limit.
	mostMessageBytes = 128 << 20
	// patience is how long a server gets to answer anything but a query.
	patience = 30 * time.Second
)

// Cluster is a Spark Connect server.
type Cluster struct {
	// base has the scheme, the host and the port, and nothing secret.
	base        url.URL
	user, token string
	headers     http.Header
	transport   *http.Transport
}

// NewCluster checks an address such as sc://host:15002/;use_ssl=true;token=… and makes no request. A token in the
// address takes the place of the one that is given. No error quotes the address, which may hold a token.
func NewCluster(address, token string) (*Cluster, error) {
	address, parameters, _ := strings.Cut(address, ";")
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "sc" || parsed.Hostname() == "" || strings.TrimSuffix(address, "/") != "sc://"+parsed.Host {
		return nil, errors.New("the address of Spark Connect must look like sc://HOST:PORT, or sc://HOST:PORT/;use_ssl=true;token=TOKEN")
	}
	c := &Cluster{user: "dagc", token: token, headers: http.Header{}}
	useTLS, err := c.setParameters(parameters)
	if err != nil {
		return nil, err
	}
	exposed := c.token != "" && parsed.Hostname() != "localhost" && !net.ParseIP(parsed.Hostname()).IsLoopback()
	if exposed && useTLS != nil && !*useTLS {
		return nil, errors.New("a token is not sent without TLS beyond this machine; remove use_ssl=false")
	}
	c.base = url.URL{Scheme: "http", Host: net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), defaultPort))}
	c.transport = &http.Transport{
		Protocols: new(http.Protocols), DialContext: (&net.Dialer{Timeout: patience}).DialContext, TLSHandshakeTimeout: patience,
	}
	if exposed || (useTLS != nil && *useTLS) {
		c.base.Scheme = "https"
		c.transport.Protocols.SetHTTP2(true)
	} else {
		c.transport.Protocols.SetUnencryptedHTTP2(true)
	}
	if c.token != "" {
		c.headers.Set("Authorization", "Bearer "+c.token)
	}
	c.headers.Set("Content-Type", "application/grpc")
	c.headers.Set("Te", "trailers")
	return c, nil
}

// setParameters reads those of an address. As in Spark's own clients, any other than the known ones is sent as a header.
func (c *Cluster) setParameters(parameters string) (useTLS *bool, err error) {
	for parameter := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == ';' }) {
		key, value, found := strings.Cut(parameter, "=")
		if value, err = url.PathUnescape(value); err != nil || !found {
			return nil, errors.New("each parameter of the address must look like ;NAME=VALUE")
		}
		switch strings.ToLower(key) {
		case "token":
			c.token = value
		case "user_id":
			c.user = value
		case "use_ssl":
			on, err := strconv.ParseBool(value)
			if err != nil {
				return nil, errors.New("use_ssl must be true or false")
			}
			useTLS = &on
		case "authorization", "session_id":
			return nil, fmt.Errorf("the address cannot set %s", strings.ToLower(key))
		default:
			c.headers.Set(key, value)
		}
	}
	return useTLS, nil
}

// failure is an error that the server has answered with.
type failure struct {
	text string
	// details is a google.rpc.Status.
	details message
}

func (f *failure) Error() string { return f.text }

// call makes a gRPC call, and hands each response to use, which may be nil.
func (c *Cluster) call(ctx context.Context, method string, request message, use func(message) error) error {
	body := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request))), request...)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base.String()+"/spark.connect.SparkConnectService/"+method, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header = c.headers.Clone()
	response, err := c.transport.RoundTrip(req) // which follows no redirect
	if err != nil {
		return fmt.Errorf("no answer from Spark Connect at %s%s: %w", c.base.Host, map[string]string{"https": " over TLS"}[c.base.Scheme], err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "application/grpc") {
		return c.refusal(response.StatusCode)
	}
	for {
		var prefix [5]byte
		if _, err := io.ReadFull(response.Body, prefix[:]); errors.Is(err, io.EOF) {
			return c.outcome(response)
		} else if err != nil {
			return fmt.Errorf("the connection to %s broke: %w", c.base.Host, err)
		}
		length := binary.BigEndian.Uint32(prefix[1:])
		if length > mostMessageBytes || prefix[0] != 0 {
			return fmt.Errorf("%s sent a message that is compressed or too long", c.base.Host)
		}
		answer := make(message, length)
		if _, err := io.ReadFull(response.Body, answer); err != nil {
			return fmt.Errorf("the connection to %s broke: %w", c.base.Host, err)
		}
		if use != nil {
			if err := use(answer); err != nil {
				return err
			}
		}
	}
}

func (c *Cluster) refusal(code int) error {
	if code == http.StatusUnauthorized || code == http.StatusForbidden {
		return fmt.Errorf("%s needs a valid token; set %s, or add /;token=TOKEN to the address", c.base.Host, TokenVariable)
	}
	return fmt.Errorf("%s answered %d %s; is it a Spark Connect server?", c.base.Host, code, http.StatusText(code))
}

// outcome reads the status that ends a call. Without a response before it, that stands among the headers.
func (c *Cluster) outcome(response *http.Response) error {
	const ok, unauthenticated = "0", "16"
	get := func(key string) string { return cmp.Or(response.Trailer.Get(key), response.Header.Get(key)) }
	switch get("Grpc-Status") {
	case ok:
		return nil
	case unauthenticated:
		return c.refusal(http.StatusUnauthorized)
	}
	text, _ := url.PathUnescape(get("Grpc-Message"))
	details, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(get("Grpc-Status-Details-Bin"), "="))
	return &failure{c.summary(cmp.Or(text, "the call ended with the status "+strconv.Quote(get("Grpc-Status")))), details}
}

// summary is the first line of a server's message, without the token, which a proxy may have quoted.
func (c *Cluster) summary(text string) string {
	if c.token != "" {
		text = strings.ReplaceAll(text, c.token, "[token]")
	}
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	text, _, _ = strings.Cut(text, " SQLSTATE: ")
	// Spark's advice to turn ANSI mode off would change results.
	text, _, _ = strings.Cut(text, " If necessary set ")
	return fmt.Sprintf("%.1000s", text)
}
