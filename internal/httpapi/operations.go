package httpapi

func getHealth(r *request) error { return r.sendValue(object{"status": "ok"}, nil) }

func getReadiness(r *request) error {
	if r.service == nil {
		return errStarting
	}
	// The cause may name files and hosts, and the caller has shown no key.
	if err := r.service.Ready(r.ctx); err != nil {
		r.server.opts.Logger.Warn("not ready", "error", err)
		return errNotReady
	}
	return getHealth(r)
}

func getVersion(r *request) error {
	return r.sendValue(object{"version": r.server.opts.Version}, nil)
}

func postCheck(r *request) error {
	repair, err := r.query.flag("repair")
	if err != nil {
		return err
	}
	report, err := r.service.Check(r.ctx, r.caller, repair)
	return r.sendValue(object{
		"tables": report.Tables, "rows": report.Rows,
		"faults": orEmpty(report.Faults), "repaired": orEmpty(report.Repaired),
	}, err)
}
