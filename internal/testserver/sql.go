package testserver

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	_ "github.com/go-sql-driver/mysql" // the driver that NewDatabase opens
)

// SQLServer is a MySQL or MariaDB server whose root user has no password.
type SQLServer struct {
	*Process
	databases atomic.Int64
}

// SQL is a server with its makers' settings, under which a commit is durable,
// changed by args such as "--innodb-buffer-pool-size=2G".
func SQL(flavour Flavour, args ...string) Recipe[*SQLServer] {
	return Recipe[*SQLServer]{fmt.Sprintf("sql %q", args), flavour, func(program string) (*SQLServer, error) {
		p, err := startProcess(func(p *Process) error {
			common := []string{"--no-defaults", "--datadir=" + filepath.Join(p.Dir, "data"), "--tmpdir=" + p.Dir}
			if os.Geteuid() == 0 {
				common = append(common, "--user=root")
			}
			p.Command = slices.Concat([]string{program}, common,
				[]string{"--bind-address=" + loopback, "--port=" + portOf(p.Addr), "--socket=" + filepath.Join(p.Dir, "sock")}, args)
			p.Ready = p.logged("ready for connections")

			initialize := exec.Command("mariadb-install-db", append(common, "--auth-root-authentication-method=normal", "--skip-test-db")...)
			if flavour == MySQL {
				initialize = exec.Command(program, append(common, "--initialize-insecure")...)
				p.Command = append(p.Command, "--mysqlx=OFF") // it would listen on a fixed port
			}
			if output, err := initialize.CombinedOutput(); err != nil {
				return fmt.Errorf("%s: %w\n%s", initialize, err, output)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		return &SQLServer{Process: p}, nil
	}}
}

// NewDatabase creates an empty database and returns its DSN.
func (s *SQLServer) NewDatabase() (string, error) {
	root := "root@tcp(" + s.Addr + ")/"
	db, err := sql.Open("mysql", root)
	if err != nil {
		return "", err
	}
	defer db.Close()
	name := fmt.Sprint("laurel_", s.databases.Add(1))
	if _, err := db.Exec("CREATE DATABASE " + name); err != nil {
		return "", err
	}
	return root + name, nil
}

// Database is NewDatabase for a test.
func (s *SQLServer) Database(t testing.TB) string {
	t.Helper()
	dsn, err := s.NewDatabase()
	if err != nil {
		t.Fatal(err)
	}
	return dsn
}
