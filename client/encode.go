package client

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// Submissions are encoded by hand: an import sends millions, and encoding/json
// would turn an id that is not UTF-8 into another id, where the server must
// see it and refuse it.

// appendSubmission adds s as a JSON object. A submission without an ID gets
// retryID, if there is one, made unique by its index.
func appendSubmission(dst []byte, s *Submission, retryID string, index int) ([]byte, error) {
	dst = appendString(append(dst, `{"member":`...), s.Member)
	if s.Score != "" {
		dst = appendNumber(append(dst, `,"score":`...), s.Score)
	}
	if len(s.Fields) > 0 {
		dst = appendValues(append(dst, `,"fields":`...), s.Fields)
	}
	dst = appendIDAndTime(dst, s.ID, retryID, index, s.At)
	if s.Partition != "" {
		dst = appendString(append(dst, `,"partition":`...), s.Partition)
	}
	if s.Operator != "" {
		dst = appendString(append(dst, `,"operator":`...), string(s.Operator))
	}
	if s.Signature != "" {
		dst = appendString(append(dst, `,"signature":`...), s.Signature)
	}
	if len(s.Meta) > 0 {
		if !json.Valid(s.Meta) {
			return nil, invalid("the meta of member %q is not JSON: encode it with json.Marshal", s.Member)
		}
		dst = append(append(dst, `,"meta":`...), s.Meta...)
	}
	return append(dst, '}'), nil
}

func appendIDAndTime(dst []byte, id, retryID string, index int, at time.Time) []byte {
	if id != "" {
		dst = appendString(append(dst, `,"id":`...), id)
	} else if retryID != "" {
		dst = append(append(dst, `,"ephemeral_id":"`...), retryID...)
		dst = append(strconv.AppendInt(dst, int64(index), 10), '"')
	}
	if !at.IsZero() {
		dst = append(at.UTC().AppendFormat(append(dst, `,"at":"`...), time.RFC3339Nano), '"')
	}
	return dst
}

// scoresBody returns an object that holds scores, still open for more keys.
func (b Board) scoresBody(scores []Submission, retryID string) ([]byte, error) {
	const sampleRows = 16
	body := []byte(`{"scores":[`)
	for i, s := range scores {
		if i == sampleRows {
			// The first rows tell how much room all of them need.
			body = append(make([]byte, 0, len(body)/sampleRows*len(scores)*9/8), body...)
		}
		if i > 0 {
			body = append(body, ',')
		}
		b.place(&s)
		var err error
		if body, err = appendSubmission(body, &s, retryID, i); err != nil {
			return nil, err
		}
	}
	return append(body, ']'), nil
}

func appendValues(dst []byte, values Values) []byte {
	dst = append(dst, '{')
	for i, value := range values {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendNumber(append(appendString(dst, value.Field), ':'), value.Number)
	}
	return append(dst, '}')
}

func appendNumber(dst []byte, n Number) []byte {
	if isJSONNumber(n) {
		return append(dst, n...)
	}
	return appendString(dst, string(n))
}

func isJSONNumber(n Number) bool {
	if n != "" && n[0] == '-' {
		n = n[1:]
	}
	whole := countDigits(n)
	if whole == 0 || (whole > 1 && n[0] == '0') {
		return false
	}
	rest := n[whole:]
	if rest == "" || (len(rest) > 1 && rest[0] == '.' && countDigits(rest[1:]) == len(rest)-1) {
		return true
	}
	return isDigit(n[len(n)-1]) && json.Valid([]byte(n))
}

func countDigits(n Number) int {
	count := 0
	for count < len(n) && isDigit(n[count]) {
		count++
	}
	return count
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func appendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	start := 0
	for i := range len(s) {
		if c := s[i]; c < ' ' {
			dst = fmt.Appendf(append(dst, s[start:i]...), `\u%04x`, c)
			start = i + 1
		} else if c == '"' || c == '\\' {
			dst = append(append(dst, s[start:i]...), '\\')
			start = i
		}
	}
	return append(append(dst, s[start:]...), '"')
}

// appendIDs adds ids as a JSON list.
func appendIDs(dst []byte, ids []string) []byte {
	dst = append(dst, '[')
	for i, id := range ids {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendString(dst, id)
	}
	return append(dst, ']')
}
