package server

import (
	"context"
	"net"
	"net/http"

	"github.com/valyala/fasthttp/fasthttputil"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/httpapi"
	"github.com/laurel/laurel/internal/service"
)

// prepare runs Config.Prepare through a door in memory, which nobody else can reach.
func (s *Server) prepare(ctx context.Context, svc *service.Service) error {
	pipes := fasthttputil.NewInmemoryListener()
	defer pipes.Close()
	door := httpapi.New(httpapi.Options{Version: s.config.Version, Logger: s.config.Logger})
	door.Attach(svc)
	s.background.Go(func() { _ = door.Serve(pipes) }) // it ends when pipes is closed

	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return pipes.Dial() }}
	defer transport.CloseIdleConnections()
	self, err := client.New("http://"+s.listener.Addr().String(), s.AdminKey(), client.WithHTTPClient(&http.Client{Transport: transport}))
	if err != nil {
		return err
	}
	return s.config.Prepare(ctx, self)
}
