package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"net"
	"net/http"

	"github.com/valyala/fasthttp/fasthttputil"

	"github.com/laurel/laurel/client"
	"github.com/laurel/laurel/internal/importer"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/scorefile"
)

// loopback is a client that calls this server in memory, with the key of the
// request that made it. Files are read and written by clients of the API, and
// so a file can do nothing here that its sender could not do from outside.
type loopback struct {
	board     client.Board
	transport *http.Transport
}

func (r *request) loopback() (*loopback, error) {
	server := r.server
	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		pipe := fasthttputil.NewPipeConns()
		go func() { _ = server.http.ServeConn(pipe.Conn2()) }() // the client's end hears of any failure
		return pipe.Conn1(), nil
	}}
	_, key, _ := bytes.Cut(r.http.Request.Header.Peek("Authorization"), []byte(" "))
	self, err := client.New("http://loopback", string(key), client.WithHTTPClient(&http.Client{Transport: transport}))
	if err != nil {
		return nil, err
	}
	return &loopback{self.Board(r.board()), transport}, nil
}

func (l *loopback) close() { l.transport.CloseIdleConnections() }

// fileRefusal returns what a caller is told of an error from a file or the loopback.
func (r *request) fileRefusal(err error) error {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return problem.New(problem.Code(refusal.Code), "%v", err)
	}
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk || err == nil || r.ctx.Err() != nil {
		return err
	}
	return invalid("%v", err)
}

func postFile(r *request) error {
	q := r.query
	skipBad, skipErr := q.flag("skip_bad")
	again, againErr := q.flag("again")
	if err := cmp.Or(skipErr, againErr); err != nil {
		return err
	}
	reading := scorefile.Options{
		Encoding: q.text("encoding"), DecimalMark: q.text("decimal_mark"), DateOrder: q.text("date_order"),
		Timezone: q.text("timezone"), RepeatedHour: q.text("repeated_hour"),
	}
	if q.has("map") && json.Unmarshal(q.bytes("map"), &reading.Map) != nil {
		return invalid(`map must be a JSON object that gives each target its column, such as {"member":"player"}`)
	}
	b, err := r.readBody()
	if err != nil {
		return err
	}
	report, err := r.importFile(b.received, reading, importer.Options{Partition: q.text("partition"), SkipBad: skipBad, Again: again})
	return r.sendValue(report, r.fileRefusal(err))
}

type fileReport struct {
	importer.Summary
	Remarks []string `json:"remarks"`
}

func (r *request) importFile(file []byte, reading scorefile.Options, options importer.Options) (fileReport, error) {
	const skippedRowsShown = 10
	report := fileReport{Remarks: []string{}}
	options.Skipped = func(why error) {
		if len(report.Remarks) < skippedRowsShown {
			report.Remarks = append(report.Remarks, why.Error())
		}
	}
	self, err := r.loopback()
	if err != nil {
		return report, err
	}
	defer self.close()
	im, err := importer.New(r.ctx, self.board, options)
	if err != nil {
		return report, err
	}
	reading.Fields = im.Fields()
	rows, err := scorefile.Open(bytes.NewReader(file), reading)
	if err != nil {
		return report, err
	}
	report.Summary, err = im.Run(r.ctx, rows)
	report.Remarks = append(report.Remarks, rows.Remarks()...)
	return report, err
}

// download is an export whose first entry has been asked for, so that a refusal comes before the reply's status.
type download struct {
	self  *loopback
	first client.Entry
	more  bool
	next  func() (client.Entry, error, bool)
	stop  func()
}

func (d *download) entries(yield func(client.Entry, error) bool) {
	entry, more := d.first, d.more
	for err := error(nil); more && yield(entry, err); {
		entry, err, more = d.next()
	}
}

func (d *download) Close() error {
	d.stop()
	d.self.close()
	return nil
}

func getFile(r *request) error {
	format := cmp.Or(r.query.text("format"), "csv")
	if format != "csv" && format != "jsonl" {
		return invalid("format is %.40q: use csv or jsonl", format)
	}
	self, err := r.loopback()
	if err != nil {
		return err
	}
	at := r.address()
	table := self.board.Partition(at.Partition).Period(at.Period).Snapshot(at.Snapshot)
	d := &download{self: self}
	d.next, d.stop = iter.Pull2(table.Export(r.ctx))
	definition, err := table.Definition(r.ctx)
	if err == nil {
		d.first, err, d.more = d.next()
	}
	switch {
	case err != nil:
		return errors.Join(r.fileRefusal(err), d.Close())
	case format == "csv":
		r.sendStream("an export", "text/csv; charset=utf-8", d, func(w io.Writer) error { return scorefile.WriteCSV(w, definition, d.entries) })
	default:
		r.sendStream("an export", "application/jsonl", d, func(w io.Writer) error { return scorefile.WriteJSONLines(w, d.entries) })
	}
	return nil
}
