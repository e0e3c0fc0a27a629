package backup_test

import (
	"testing"

	"github.com/laurel/laurel/internal/store/cluster"
	"github.com/laurel/laurel/internal/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

var (
	redis   = testserver.Standalone(testserver.Redis)
	mariadb = testserver.SQL(testserver.MariaDB)
)

func newCluster(t *testing.T) *site {
	t.Helper()
	st, err := cluster.Open(t.Context(), cluster.Options{
		RedisURL: redis.Shared(t).URL(), MySQLDSN: mariadb.Shared(t).Database(t), KeyPrefix: t.Name() + ":", Logger: quiet,
	})
	check(t, err)
	t.Cleanup(func() { check(t, st.Close()) })
	return newSite(t, st)
}

func TestEmbeddedToCluster(t *testing.T) { testCopy(t, newEmbedded(t), newCluster(t)) }

func TestClusterToEmbedded(t *testing.T) { testCopy(t, newCluster(t), newEmbedded(t)) }

func TestClusterAfterDamage(t *testing.T) { testDamage(t, newCluster(t)) }

func TestClusterBackupIsOneMoment(t *testing.T) { testOneMoment(t, newCluster(t)) }
