package httpapi

import "github.com/laurel/laurel/internal/jobs"

// describeJob leaves out the payload, whose form is the server's own affair.
func describeJob(j *jobs.Job) object {
	job := object{"id": j.ID, "kind": j.Kind(), "state": "waiting", "due": utc(j.Due), "failures": j.Failures}
	switch {
	case j.Failed:
		job["state"], job["due"] = "failed", nil
	case j.Lease != 0:
		job["state"] = "running"
	}
	return with(with(job, "board", j.Board), "error", j.Error)
}

func listJobs(r *request) error {
	return sendPage(r, "jobs", describeJob, func(cursor string, limit int) ([]*jobs.Job, string, error) {
		return r.service.Jobs(r.ctx, r.caller, cursor, limit)
	})
}

func retryJob(r *request) error {
	return r.sendNothing(r.service.RetryJob(r.ctx, r.caller, string(r.ids[0])))
}
