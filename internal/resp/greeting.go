package resp

import (
	"bytes"
	"fmt"

	"github.com/laurel/laurel/internal/problem"
)

var errNoAuth = refusal("NOAUTH Authentication required.")

func auth(c *conn, args [][]byte) error {
	if len(args) > 3 {
		return errSyntax
	}
	c.out.ok()
	return c.authenticate(args[len(args)-1])
}

// authenticate takes no user name, as the key alone says who calls.
func (c *conn) authenticate(key []byte) error {
	svc := c.server.service
	caller, err := svc.Authenticate(key)
	if problem.CodeOf(err) == problem.Unauthenticated {
		return refusal("WRONGPASS invalid username-password pair or user is disabled.")
	} else if err != nil {
		return err
	}
	session, err := svc.OpenKeys(caller, c.server.opts.ProfilePrefixes, c.runStretch)
	if err != nil {
		return refusal("WRONGPASS " + err.Error())
	}
	c.caller, c.session, c.keys, c.parser.stranger = caller, session, &session.Keys, false
	session.Bulk.Listings, session.Keys.MaxChanges = &c.server.listings, c.server.opts.MaxChanges
	c.link.trust()
	c.link.Begin(true)
	c.unwatch()
	c.unwatch = caller.OnEnd(c.link.Cut)
	return nil
}

func hello(c *conn, args [][]byte) error {
	version, name := c.protocol(), c.name
	if len(args) > 1 {
		var ok bool
		if version, ok = parseInt(args[1]); !ok {
			return refusal("ERR Protocol version is not an integer or out of range")
		}
		if version != 2 && version != 3 {
			return refusal("NOPROTO unsupported protocol version")
		}
	}
	for options := args[min(2, len(args)):]; len(options) > 0; options = options[2:] {
		var err error
		switch {
		case is(options[0], "auth") && len(options) > 2:
			options = options[1:]
			err = c.authenticate(options[1])
		case is(options[0], "setname") && len(options) > 1:
			name, err = parseName("Client names", options[1])
		default:
			err = refuse("ERR Syntax error in HELLO option '%.128s'", options[0])
		}
		if err != nil {
			return err
		}
	}
	if c.session == nil {
		return refusal("NOAUTH HELLO needs a key: send AUTH first, or HELLO <proto> AUTH default <key>")
	}

	c.out.resp3, c.name = version == 3, name
	c.out.pairs(7)
	c.out.text("server", "laurel", "version", redisVersion, "proto")
	c.out.int64(version)
	c.out.text("id")
	c.out.int64(c.id)
	c.out.text("mode", "standalone", "role", "master", "modules")
	c.out.array(0)
	return nil
}

func (c *conn) protocol() int64 {
	if c.out.resp3 {
		return 3
	}
	return 2
}

func parseName(what string, name []byte) (string, error) {
	const maxLen = 1 << 10
	if len(name) > maxLen {
		return "", refuse("ERR %s may have %d bytes", what, maxLen)
	}
	if bytes.ContainsFunc(name, func(c rune) bool { return c < '!' || c > '~' }) {
		return "", refuse("ERR %s cannot contain spaces, newlines or special characters.", what)
	}
	return string(name), nil
}

func quit(c *conn, _ [][]byte) error {
	c.out.ok()
	c.closing = true
	return nil
}

// clientArity counts the arguments of CLIENT's subcommands, with both names.
var clientArity = map[string]int{"id": 2, "info": 2, "getname": 2, "setname": 3, "setinfo": 4}

func client(c *conn, args [][]byte) error {
	subcommand := string(bytes.ToLower(args[1]))
	switch arity := clientArity[subcommand]; {
	case arity == 0:
		return refuse("ERR unknown subcommand '%.128s'. CLIENT has ID, INFO, GETNAME, SETNAME and SETINFO.", args[1])
	case arity != len(args):
		return wrongArity([]byte("client|" + subcommand))
	case subcommand == "id":
		c.out.int64(c.id)
	case subcommand == "info":
		c.out.prose(fmt.Sprintf("id=%d addr=%s laddr=%s name=%s db=0 resp=%d lib-name=%s lib-ver=%s\n",
			c.id, c.link.RemoteAddr(), c.link.LocalAddr(), c.name, c.protocol(), c.libraryName, c.libraryVersion))
	case subcommand == "getname" && c.name == "":
		c.out.null()
	case subcommand == "getname":
		c.out.text(c.name)
	case subcommand == "setname":
		return c.label(&c.name, "Client names", args[2])
	case is(args[2], "lib-name"):
		return c.label(&c.libraryName, "lib-name", args[3])
	case is(args[2], "lib-ver"):
		return c.label(&c.libraryVersion, "lib-ver", args[3])
	default:
		return refuse("ERR Unrecognized option '%.128s'", args[2])
	}
	return nil
}

func (c *conn) label(field *string, what string, value []byte) error {
	name, err := parseName(what, value)
	if err == nil {
		*field = name
		c.out.ok()
	}
	return err
}

func ping(c *conn, args [][]byte) error {
	switch len(args) {
	case 1:
		c.out.status("PONG")
		return nil
	case 2:
		return echo(c, args)
	}
	return wrongArity(args[0])
}

func echo(c *conn, args [][]byte) error {
	c.out.text(string(args[1]))
	return nil
}

func selectDatabase(c *conn, args [][]byte) error {
	c.out.ok()
	return checkDatabase(args[1])
}

func checkDatabase(index []byte) error {
	n, ok := parseInt(index)
	switch {
	case !ok:
		return errNotInteger
	case n != 0:
		return refusal("ERR DB index is out of range")
	}
	return nil
}
