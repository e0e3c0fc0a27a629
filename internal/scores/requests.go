package scores

import (
	"crypto/sha256"
	"encoding/binary"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/guard"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// Request ids are stored under the bucket of time in which they arrived, so
// that they expire by dropping one key range, not by a deletion each.

// lifetime is a class of request ids.
type lifetime struct {
	tag    byte
	bucket time.Duration
}

var (
	lasting   = lifetime{tag: 1, bucket: 24 * time.Hour}
	ephemeral = lifetime{tag: 2, bucket: ephemeralTTL}
)

// ephemeralTTL is how long the ids that clients make for their own retries are remembered.
const ephemeralTTL = 10 * time.Minute

func (l lifetime) bucketAt(t int64) uint32 { return uint32(max(t, 0) / int64(l.bucket)) }

func (l lifetime) key(bucket uint32) store.Key {
	return binary.BigEndian.AppendUint32(append(store.Requests.Key(), l.tag), bucket)
}

// Request is the identity and content of a submission or event, each hashed.
type Request struct {
	lifetime
	ttl      time.Duration
	id       []byte
	identity [16]byte
	content  uint64
}

// NewRequest names a request by an id within a scope, which it may append to.
func (w *Writer) NewRequest(scope store.Key, id []byte, brief bool, content uint64) Request {
	r := Request{lifetime: lasting, ttl: w.RequestTTL, id: id, content: content}
	if brief {
		r.lifetime, r.ttl = ephemeral, ephemeralTTL
	}
	identity := sha256.Sum256(append(scope, id...))
	copy(r.identity[:], identity[:])
	return r
}

func (w *Writer) newRequest(s *board.Submission, u *board.Update) Request {
	r := w.NewRequest(w.Board.Key(store.Requests).Part(s.Member), s.RequestID, s.Ephemeral, Fingerprint(s, u))
	if u.Verified {
		r.ttl = max(r.ttl, guard.ReplayWindow)
	}
	return r
}

// Fingerprint hashes what a submission says, however its numbers and time were spelled.
func Fingerprint(s *board.Submission, u *board.Update) uint64 {
	content := make([]byte, 0, 256)
	content = binary.BigEndian.AppendUint64(append(content, u.Given), uint64(u.At))
	for _, v := range u.Score {
		content = binary.BigEndian.AppendUint64(content, uint64(v))
	}
	content = append(append(content, s.Partition...), 0)
	content = append(append(content, u.Operator...), 0)
	return xxh3.Hash(append(content, u.Meta...))
}

// Seen reports whether the request was accepted before, or refuses it if its id was.
func (r *Request) Seen(w *Writer) (bool, error) {
	oldest := w.Now - int64(r.ttl)
	// Another node's clock may already be in the next bucket.
	newest := r.bucketAt(w.Tx.Stamp(w.Now))
	for bucket := r.bucketAt(oldest); bucket <= min(newest, r.bucketAt(w.Now)+1); bucket++ {
		record := w.Tx.Get(append(r.key(bucket), r.identity[:]...))
		if record == nil || r.arrival(bucket, record) < oldest {
			continue
		}
		if binary.BigEndian.Uint64(record) != r.content {
			return false, problem.New(problem.Conflict,
				"id %q was already used for another submission or event of this member: give each its own id", r.id)
		}
		return true, nil
	}
	return false, nil
}

// Remember stores the content's hash, then the arrival in whole seconds into the bucket, rounded up.
func (r *Request) Remember(w *Writer) {
	record := binary.BigEndian.AppendUint64(make([]byte, 0, 12), r.content)
	record = binary.BigEndian.AppendUint32(record, uint32(w.Now%int64(r.bucket)/int64(time.Second))+1)
	w.Tx.Put(append(r.key(r.bucketAt(w.Now)), r.identity[:]...), record)
}

func (r *Request) arrival(bucket uint32, record []byte) int64 {
	return int64(bucket)*int64(r.bucket) + int64(binary.BigEndian.Uint32(record[8:]))*int64(time.Second)
}

// ExpireRequests gives up the request ids that are too old to matter at now.
func ExpireRequests(tx store.Tx, now int64, ttl time.Duration) {
	const margin = 10 * time.Minute // for nodes whose clocks are behind
	for class, ttl := range map[lifetime]time.Duration{lasting: max(ttl, guard.ReplayWindow), ephemeral: ephemeralTTL} {
		from, to := class.key(0), class.key(class.bucketAt(now-int64(ttl+margin)))
		if len(tx.Scan(from, to, 1)) > 0 {
			tx.Discard(from, to)
		}
	}
}
