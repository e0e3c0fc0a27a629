// Package truth is the MySQL half of the cluster store: the rows, the keyed
// state, the log of commits and the counted order of tables with a cold tier.
package truth

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/zeebo/xxh3"
)

const (
	// lockIdleSeconds is how long MySQL waits for a node that holds the write
	// lock and says nothing, before it ends the session and frees the lock.
	lockIdleSeconds = 5
	lockWaitSeconds = 10
	replyTimeout    = 15 * time.Second
	dialTimeout     = 3 * time.Second

	readConns = 8
	coldConns = 16
)

// DB is a migrated database. It has a pool for each kind of work, so that slow
// work never holds the connection that quick work is waiting for.
type DB struct {
	writes, polls, reads, colds, scans *sql.DB

	// Salt differs between databases of different names.
	Salt uint64

	// Only the holder of the write lock uses these.
	shape   shape
	layouts map[uint64][]keyRange
}

// Open connects to the database that dsn names, and brings its tables up to date.
func Open(ctx context.Context, dsn string, log *slog.Logger) (*DB, error) {
	cfg, err := mysql.ParseDSN(dsn)
	if err != nil {
		// The parser's error quotes pieces of the DSN, which may be of the password.
		return nil, errors.New("the MySQL DSN is not of the form user:password@tcp(host:3306)/database, or has a bad parameter")
	}
	if cfg.DBName == "" {
		return nil, errors.New("the MySQL DSN names no database: end it with /NAME")
	}
	cfg.MultiStatements = true
	cfg.Logger = slog.NewLogLogger(log.Handler(), slog.LevelDebug)
	if cfg.Timeout == 0 {
		cfg.Timeout = dialTimeout
	}
	patient, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, err
	}
	cfg.ReadTimeout, cfg.WriteTimeout = replyTimeout, replyTimeout
	prompt, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, err
	}

	db := &DB{
		writes: pool(prompt, 1, fmt.Sprintf(`READ COMMITTED; SET autocommit = 0, innodb_lock_wait_timeout = %d,
			wait_timeout = %[2]d, net_read_timeout = %[2]d, net_write_timeout = %[2]d`, lockWaitSeconds, lockIdleSeconds)),
		polls: pool(prompt, 1, `READ COMMITTED; SET autocommit = 1`),
		reads: pool(prompt, readConns, `READ COMMITTED; SET autocommit = 1`),
		colds: pool(prompt, coldConns, `REPEATABLE READ; SET autocommit = 1`),
		// A snapshot's reader sets the pace, and its rows are sorted with their values.
		scans: pool(patient, 0, `REPEATABLE READ; SET autocommit = 1, net_write_timeout = 3600,
			sort_buffer_size = 33554432, max_sort_length = 1024`),
		Salt:    xxh3.HashString(cfg.DBName),
		shape:   defaultShape,
		layouts: make(map[uint64][]keyRange),
	}
	db.writes.SetConnMaxIdleTime(lockIdleSeconds * time.Second / 2)
	if err := db.migrate(ctx, log); err != nil {
		return nil, errors.Join(fmt.Errorf("preparing the MySQL database: %w", err), db.Close())
	}
	return db, nil
}

// Close closes every connection.
func (db *DB) Close() error {
	return errors.Join(db.writes.Close(), db.polls.Close(), db.reads.Close(), db.colds.Close(), db.scans.Close())
}

// Read starts a session whose statements each see the newest commit.
func (db *DB) Read(ctx context.Context) *Session { return db.session(ctx, db.reads) }

// Poll is Read for the query that every view waits for.
func (db *DB) Poll(ctx context.Context) *Session { return db.session(ctx, db.polls) }

// Moment starts a short session that sees one commit throughout.
func (db *DB) Moment(ctx context.Context) *Session { return db.snapshot(ctx, db.colds) }

// Snapshot is Moment for work that may take long.
func (db *DB) Snapshot(ctx context.Context) *Session { return db.snapshot(ctx, db.scans) }

// Lock starts a transaction whose first statement takes the write lock. Every
// commit holds that one lock, which makes them serial.
func (db *DB) Lock(ctx context.Context) *Session {
	s := db.session(ctx, db.writes)
	s.inTransaction, s.text = true, make([]byte, 0, 16<<10)
	s.query(func(fields) {}, `SELECT id FROM laurel_lock WHERE id = 1 FOR UPDATE`)
	return s
}

func (db *DB) snapshot(ctx context.Context, from *sql.DB) *Session {
	s := db.session(ctx, from)
	s.inTransaction = true
	s.exec(`START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY`)
	return s
}

func pool(base driver.Connector, size int, isolation string) *sql.DB {
	db := sql.OpenDB(connector{base, `SET SESSION TRANSACTION ISOLATION LEVEL ` + isolation +
		`, sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'`})
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(max(size, 2))
	return db
}

// connector runs setup on each new connection.
type connector struct {
	driver.Connector
	setup string
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.(driver.ExecerContext).ExecContext(ctx, c.setup, nil); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
