package truth

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"

	"github.com/laurel/laurel/internal/store/cluster/record"
)

var (
	//go:embed schema.sql
	firstSchema string
	//go:embed views.sql
	views string
)

// migrations[i] takes the schema from version i to i+1. MySQL cannot roll a
// change of schema back, so each must be safe to run again after a crash.
var migrations = []func(*Session){
	func(s *Session) {
		s.exec(firstSchema)
		s.exec(views)
		s.exec(`START TRANSACTION`)
		s.exec(`INSERT INTO laurel_lock VALUES (1, 1)`)
		first := record.Commit{Head: record.Head{Mark: record.Mark{Seq: 1, Token: rand.Uint64()}, Space: rand.Uint64()}}
		s.writeLog(first.Seq, []logRecord{{summaries, first.Append(nil)}})
		s.exec(`COMMIT`)
	},
}

func (db *DB) migrate(ctx context.Context, log *slog.Logger) error {
	s := db.session(ctx, db.scans)
	defer s.Close()

	// The named lock ends with the connection, also when a migration fails.
	const name = `CONCAT('laurel.', ?)`
	var locked, exists, version int
	s.query(func(f fields) { locked = f.int(0) }, `SELECT GET_LOCK(`+name+`, 300)`, db.Salt)
	s.query(func(f fields) { exists = f.int(0) }, `SELECT COUNT(*) FROM information_schema.tables
		WHERE table_schema = DATABASE() AND table_name = 'laurel_lock'`)
	s.checkSettings(log)
	if s.Flush() == nil && locked != 1 {
		s.fail(errors.New("another node has been migrating it for five minutes"))
	}
	if exists > 0 {
		s.query(func(f fields) { version = f.int(0) }, `SELECT schema_version FROM laurel_lock`)
	}
	if s.Flush() == nil && version > len(migrations) {
		s.fail(fmt.Errorf("its schema is version %d and this program knows %d: upgrade Laurel", version, len(migrations)))
	}
	for ; version < len(migrations); version++ {
		migrations[version](s)
		s.exec(`UPDATE laurel_lock SET schema_version = ?`, version+1)
	}
	s.exec(`DO RELEASE_LOCK(`+name+`)`, db.Salt)
	return s.Flush()
}

// leastPacket holds a round trip that ends with the largest value. It is MariaDB's default, and a quarter of MySQL's.
const leastPacket = 16 << 20

// checkSettings refuses a server on which a large write would fail, with every other in its commit.
func (s *Session) checkSettings(log *slog.Logger) {
	s.query(func(f fields) {
		if f.int(0) != 1 {
			log.Warn("MySQL can lose acknowledged writes in a crash: set innodb_flush_log_at_trx_commit to 1")
		}
		if packet := f.int(1); packet < leastPacket {
			s.fail(fmt.Errorf("max_allowed_packet is %d bytes: set it to %dM or more", packet, leastPacket>>20))
		}
	}, `SELECT @@innodb_flush_log_at_trx_commit, @@max_allowed_packet`)
}
