package resp

import (
	"bytes"
	"encoding/hex"
	"fmt"

	"github.com/laurel/laurel/internal/limit"
)

// protocolError is input after which the next command cannot be found.
type protocolError string

func (e protocolError) Error() string { return "Protocol error: " + string(e) }

// maxHeaderLen is more than a type byte, any 64-bit number and a line end.
const maxHeaderLen = 32

// parser cuts commands from the front of a buffer. While one is incomplete, it
// remembers how much of it is sound, so that however a command is split into
// reads, each argument is passed over at most twice.
type parser struct {
	// stranger applies the limits for a client that has shown no key.
	stranger bool

	sound, missing int
}

// next appends the arguments of the command at the start of in, which point
// into in, and returns its size. That is 0 if the command is incomplete: the
// next call must then pass the same bytes, with more after them.
func (p *parser) next(args [][]byte, in []byte) (_ [][]byte, size int, err error) {
	if len(in) == 0 {
		return args, 0, nil
	}
	if in[0] != '*' {
		return p.inline(args, in)
	}
	if p.missing > 0 {
		if _, size, err = p.bulks(args, in, p.sound, p.missing); size == 0 {
			return args, 0, err
		}
	}
	count, at, ok := header(in, 0)
	switch {
	case !ok:
		return args, 0, protocolError("invalid multibulk length")
	case at == 0:
		return args, 0, nil
	case p.stranger && count > limit.StrangerArgs:
		return args, 0, protocolError("unauthenticated multibulk length")
	case count > limit.CommandArgs:
		return args, 0, protocolError(fmt.Sprintf("invalid multibulk length: a command may have %d arguments", limit.CommandArgs))
	}
	return p.bulks(args, in, at, int(max(count, 0)))
}

func (p *parser) bulks(args [][]byte, in []byte, at, count int) (_ [][]byte, size int, err error) {
	before := len(args)
	for ; count > 0 && at < len(in); count-- {
		if in[at] != '$' {
			return args[:before], 0, protocolError(fmt.Sprintf("expected '$', got '%s'", in[at:at+1]))
		}
		length, start, ok := header(in, at)
		switch {
		case !ok || length < 0:
			return args[:before], 0, protocolError("invalid bulk length")
		case p.stranger && length > limit.StrangerBytes:
			return args[:before], 0, protocolError("unauthenticated bulk length")
		case length > int64(limit.CommandBytes-start):
			return args[:before], 0, protocolError(fmt.Sprintf("invalid bulk length: a command may have %d MiB", limit.CommandBytes>>20))
		}
		end := start + int(length)
		if start == 0 || end+2 > len(in) {
			break
		}
		if in[end] != '\r' || in[end+1] != '\n' {
			return args[:before], 0, protocolError("an argument is longer than its stated length")
		}
		args, at = append(args, in[start:end:end]), end+2
	}
	if count > 0 {
		p.sound, p.missing = at, count
		return args[:before], 0, nil
	}
	p.sound, p.missing = 0, 0
	return args, at, nil
}

// header reads the number after the type byte in[at]. Next is where the following line starts, or 0 if it has not come.
func header(in []byte, at int) (n int64, next int, ok bool) {
	line := in[at+1:]
	if len(line) >= 4 { // one or two digits, as nearly always
		switch a, b := line[0]-'0', line[1]-'0'; {
		case a <= 9 && line[1] == '\r' && line[2] == '\n':
			return int64(a), at + 4, true
		case a-1 <= 8 && b <= 9 && line[2] == '\r' && line[3] == '\n':
			return int64(a*10 + b), at + 5, true
		}
	}
	digits, _, whole := bytes.Cut(line[:min(len(line), maxHeaderLen)], []byte("\r\n"))
	if !whole {
		return 0, 0, len(line) < maxHeaderLen
	}
	n, ok = parseInt(digits)
	return n, at + len(digits) + 3, ok
}

// inline reads a command as a person types it. It removes quotes in place.
func (p *parser) inline(args [][]byte, in []byte) (_ [][]byte, size int, err error) {
	end := bytes.IndexByte(in[p.sound:min(len(in), limit.InlineBytes)], '\n')
	switch {
	case end < 0 && len(in) >= limit.InlineBytes:
		return args, 0, protocolError("too big inline request")
	case end < 0:
		p.sound = len(in)
		return args, 0, nil
	}
	end, p.sound = p.sound+end, 0
	before := len(args)
	for line := in[:end]; ; {
		if line = bytes.TrimLeft(line, spaces); len(line) == 0 {
			return args, end + 1, nil
		}
		word, rest, ok := cutWord(line)
		if !ok {
			return args[:before], 0, protocolError("unbalanced quotes in request")
		}
		args, line = append(args, word), rest
	}
}

const spaces = " \t\r\n\v\f"

func cutWord(line []byte) (word, rest []byte, ok bool) {
	end := bytes.IndexAny(line, " \t\r\"'")
	if end < 0 {
		return line, nil, true
	}
	word, quote := line[:end], line[end]
	if quote != '"' && quote != '\'' {
		return word, line[end:], true
	}
	for rest = line[end+1:]; len(rest) > 0; {
		if rest[0] == quote {
			return word, rest[1:], len(rest) == 1 || len(bytes.TrimLeft(rest[1:2], spaces)) == 0
		}
		c, size := unescape(rest, quote)
		word, rest = append(word, c), rest[size:]
	}
	return nil, nil, false
}

// unescape returns the byte that the start of a quoted text stands for, and how long its spelling is.
func unescape(text []byte, quote byte) (c byte, size int) {
	if text[0] != '\\' || len(text) < 2 || quote == '\'' && text[1] != '\'' {
		return text[0], 1
	}
	if len(text) >= 4 && text[1] == 'x' {
		if decoded, err := hex.AppendDecode(nil, text[2:4]); err == nil {
			return decoded[0], 4
		}
	}
	if i := bytes.IndexByte([]byte("nrtba"), text[1]); i >= 0 {
		return "\n\r\t\b\a"[i], 2
	}
	return text[1], 2
}
