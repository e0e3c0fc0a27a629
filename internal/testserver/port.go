package testserver

import (
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

const loopback = "127.0.0.1"

// Ports come from below the range that systems give to outgoing connections,
// so that none is taken while its server restarts.
const firstPort, portCount = 20000, 12000

// claims holds the UDP twin of each port handed out, which tells other test
// processes to leave that port alone.
var claims struct {
	sync.Mutex
	held []net.PacketConn
}

// FreeAddr reserves a loopback address for as long as this process runs.
func FreeAddr() (string, error) {
	claims.Lock()
	defer claims.Unlock()
	for range 100 {
		addr := net.JoinHostPort(loopback, strconv.Itoa(firstPort+rand.IntN(portCount)))
		claim, err := net.ListenPacket("udp", addr)
		if err != nil {
			continue
		}
		listener, err := net.Listen("tcp", addr)
		if err != nil {
			_ = claim.Close()
			continue
		}
		claims.held = append(claims.held, claim)
		return addr, listener.Close()
	}
	return "", errors.New("found no free port on " + loopback)
}

func portOf(addr string) string { return addr[len(loopback)+1:] }
