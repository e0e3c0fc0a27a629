package cli

import (
	"crypto/x509"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/laurel/laurel/internal/access"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/server"
)

// doorFlags adds the flags that say who reaches a server, and how often.
func doorFlags(flags *pflag.FlagSet, config *server.Config) {
	flags.StringVar(&config.CertFile, "tls-cert", "", "require TLS on both ports, with the PEM certificate chain in this `FILE`")
	flags.StringVar(&config.KeyFile, "tls-key", "", "the PEM `FILE` with that certificate's private key")
	flags.StringSliceVar(&config.Origins, "cors-origin", nil, "let pages of this `ORIGIN`, or * for all, send keys and tokens; several are separated by commas")
	flags.IntVar(&config.Rates.Anonymous, "anonymous-rate", access.DefaultAnonymousRate, "the most requests a second from one address without a key, or 0 for no limit")
	flags.IntVar(&config.Rates.Player, "player-rate", access.DefaultPlayerRate, "the most requests a second with one player's tokens, or 0 for no limit")
	flags.StringVar(&config.ClientIPHeader, "client-ip-header", "", "the `HEADER` in which a proxy gives the client's address, such as X-Forwarded-For")
	flags.IntVar(&config.Gate.Connections, "max-connections", limit.Connections, "how many connections both ports take together")
}

func readAuthorities(path string) (*x509.CertPool, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--ca: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("--ca: %s holds no PEM certificate", path)
	}
	return roots, nil
}
