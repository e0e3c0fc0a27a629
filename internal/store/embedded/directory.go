package embedded

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// The contents of a data directory. Other files in it are left alone.
const (
	formatFile        = "FORMAT"
	newFormatFile     = "FORMAT.new" // stands for formatFile until a new directory is complete
	lockFile          = "LOCK"
	headFile          = "HEAD"
	pebbleDir         = "db"
	manifestPrefix    = "MANIFEST-" // within pebbleDir, as are the logs
	logSuffix         = ".log"
	checkpointPrefix  = "checkpoint-"
	newCheckpointFile = checkpointPrefix + "new"

	formatText = "laurel data format 1\n"

	privateFile = 0o600
	privateDir  = 0o700
)

// directory is a data directory that this process has locked.
type directory struct {
	fs   vfs.FS
	root string
	lock io.Closer
}

func lockDirectory(disk vfs.FS, root string) (*directory, error) {
	d := &directory{fs: disk, root: root}
	err := d.makeDir(root)
	if err != nil {
		return nil, err
	}
	d.lock, err = disk.Lock(d.path(lockFile))
	if _, unopened := errors.AsType[*fs.PathError](err); err != nil && !unopened {
		return nil, fmt.Errorf("another Laurel process is using it: stop that one, or choose another directory (%w)", err)
	}
	return d, err
}

// makeDir creates path and its parents so that they survive a power loss.
func (d *directory) makeDir(path string) error {
	parent := d.fs.PathDir(path)
	if _, err := d.fs.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := d.makeDir(parent); err != nil {
		return err
	}
	if err := d.fs.MkdirAll(path, privateDir); err != nil {
		return err
	}
	return syncDir(d.fs, parent)
}

func (d *directory) path(name string) string { return d.fs.PathJoin(d.root, name) }

func checkpointName(seq uint64) string { return fmt.Sprintf("%s%020d", checkpointPrefix, seq) }

func isCheckpoint(name string) bool { return strings.HasPrefix(name, checkpointPrefix) }

// ensureFormat checks the directory's version, or has create fill a new directory.
func (d *directory) ensureFormat(create func() error) error {
	names, err := d.fs.List(d.root)
	if err != nil {
		return err
	}
	if slices.Contains(names, formatFile) {
		text, err := d.read(formatFile)
		if err == nil && string(text) != formatText {
			err = fmt.Errorf("its %s file says %.40q and this build reads %q: use the Laurel that wrote it, or a newer one", formatFile, text, formatText)
		}
		return err
	}
	if !slices.Contains(names, newFormatFile) && (slices.Contains(names, pebbleDir) || slices.ContainsFunc(names, isCheckpoint)) {
		return damaged(fmt.Errorf("it holds data but no %s file", formatFile))
	}
	if err := errors.Join(d.fs.RemoveAll(d.path(pebbleDir)), syncDir(d.fs, d.root)); err != nil {
		return err
	}
	err = d.write(newFormatFile, func(w io.Writer) error {
		_, err := io.WriteString(w, formatText)
		return err
	})
	if err != nil {
		return err
	}
	if err := create(); err != nil {
		return err
	}
	return d.rename(newFormatFile, formatFile)
}

func (d *directory) rename(old, name string) error {
	if err := d.fs.Rename(d.path(old), d.path(name)); err != nil {
		return err
	}
	return syncDir(d.fs, d.root)
}

func (d *directory) read(name string) ([]byte, error) {
	file, err := d.fs.Open(d.path(name))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(file)
	return content, errors.Join(err, file.Close())
}

// write creates a file that is durable on return.
func (d *directory) write(name string, fill func(io.Writer) error) error {
	file, err := d.fs.Create(d.path(name), vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	// A large file goes to disk as it is written, so that commits do not queue behind one long sync.
	file = vfs.NewSyncingFile(file, vfs.SyncingFileOptions{BytesPerSync: 1 << 20})
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return syncDir(d.fs, d.root)
}

// syncManifests makes durable what a killed process wrote to Pebble's manifest
// but did not sync. Pebble would believe it, and remove the files that it replaces.
func (d *directory) syncManifests() error {
	db := d.path(pebbleDir)
	names, err := d.fs.List(db)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !strings.HasPrefix(name, manifestPrefix) {
			continue
		}
		file, err := d.fs.OpenReadWrite(d.fs.PathJoin(db, name), vfs.WriteCategoryUnspecified)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return syncDir(d.fs, db)
}

func syncDir(disk vfs.FS, path string) error {
	dir, err := disk.OpenDir(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func (d *directory) removeCheckpointsExcept(seq uint64) error {
	names, err := d.fs.List(d.root)
	for _, name := range names {
		if isCheckpoint(name) && name != checkpointName(seq) {
			err = errors.Join(err, d.fs.Remove(d.path(name)))
		}
	}
	return err
}

// head is a file that names a commit known to be durable. A log that has lost
// its last records looks like one cut short by a crash; the head tells them
// apart. It is written after each commit's sync and synced at leisure, so it may
// lag after a power loss but never leads.
type head struct {
	file   vfs.File
	record [16]byte // the number and its complement
}

// readHead returns the commit that the head names, and whether it is legible.
func (d *directory) readHead() (seq uint64, ok bool) {
	record, err := d.read(headFile)
	if err != nil || len(record) != len(head{}.record) {
		return 0, false
	}
	seq = binary.LittleEndian.Uint64(record)
	return seq, seq == ^binary.LittleEndian.Uint64(record[8:])
}

func (d *directory) createHead(seq uint64) (*head, error) {
	file, err := d.fs.Create(d.path(headFile), vfs.WriteCategoryUnspecified)
	if err != nil {
		return nil, err
	}
	h := &head{file: file}
	if err := errors.Join(h.set(seq), file.Sync(), syncDir(d.fs, d.root)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return h, nil
}

func (h *head) set(seq uint64) error {
	binary.LittleEndian.PutUint64(h.record[:], seq)
	binary.LittleEndian.PutUint64(h.record[8:], ^seq)
	_, err := h.file.WriteAt(h.record[:], 0)
	return err
}

func damaged(cause error) error {
	return fmt.Errorf("its data is damaged or incomplete, and was left as it is: restore a backup into an empty directory (%w)", cause)
}
