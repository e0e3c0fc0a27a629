package embedded

import "github.com/cockroachdb/pebble/v2/vfs"

var padding [256 << 10]byte

// paddedLog keeps zeros written ahead of Pebble's log. Syncing a file that has
// grown also syncs the file system's own journal, which takes half as long
// again as syncing one that was overwritten. Pebble reuses old logs for that
// reason, but has none for a while after each start. It reads zeros, like the
// remains of an old log, as the end.
type paddedLog struct {
	vfs.File
	written, size int64
}

func padLog(file vfs.File) (vfs.File, error) {
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &paddedLog{File: file, size: info.Size()}, nil
}

func (l *paddedLog) Write(b []byte) (int, error) {
	// Large commits would gain less than writing everything twice costs them.
	const smallWriteBytes = 8 << 10
	if end := l.written + int64(len(b)); end > l.size && len(b) <= smallWriteBytes {
		if _, err := l.WriteAt(padding[:], end); err != nil {
			return 0, err
		}
		l.size = end + int64(len(padding))
	}
	n, err := l.File.Write(b)
	l.written += int64(n)
	return n, err
}
