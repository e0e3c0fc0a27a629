package httpapi

func postScore(r *request) error {
	b, err := r.readBody()
	if err != nil {
		return err
	}
	submission, receipt := b.submission(), &r.receipt
	if err := b.finish(); err != nil {
		return err
	}
	if err := r.service.Submit(r.ctx, r.caller, r.board(), submission, receipt); err != nil {
		return err
	}
	return r.sendReceipt(submission.Member)
}

func (r *request) sendReceipt(member []byte) error {
	out, receipt := r.out[:0], &r.receipt
	if len(receipt.Entries) > 0 {
		out = openEntry(out, &receipt.Listing, receipt.Entries[0])
	} else {
		out = appendPartition(appendString(out, `{"member":`, member), &receipt.Listing)
	}
	if receipt.PreviousRank > 0 {
		out = appendInt(out, `,"previous_rank":`, receipt.PreviousRank)
	} else {
		out = append(out, `,"previous_rank":null`...)
	}
	out = appendString(appendTable(out, `,"total":`, &receipt.Listing), `,"outcome":`, receipt.Outcome)
	return r.send(append(out, '}'))
}

func postBatch(r *request) error {
	submit := r.service.SubmitBatch
	if dryRun, err := r.query.flag("dry_run"); err != nil {
		return err
	} else if dryRun {
		submit = r.service.TryBatch
	}
	b, err := r.readBody()
	if err != nil {
		return err
	}
	if err := b.requiredList("scores", b.scores); err != nil {
		return err
	}
	verdicts, err := submit(r.ctx, r.caller, r.board(), b.submissions)
	if err != nil {
		return err
	}

	out := r.out[:0]
	out = append(out, `{"results":[`...)
	for i, verdict := range verdicts {
		if i > 0 {
			out = append(out, ',')
		}
		if verdict.Err == nil {
			out = append(appendString(out, `{"outcome":`, verdict.Outcome), '}')
			continue
		}
		out = append(r.appendRefusal(append(out, '{'), b.blame(i, verdict.Err)), '}')
	}
	return r.send(append(out, "]}"...))
}

// appendRefusal adds the error of one row of a list.
func (r *request) appendRefusal(out []byte, err error) []byte {
	why := r.explain(err)
	return append(appendString(appendString(out, `"error":{"code":`, why.Code), `,"detail":`, why.Detail), '}')
}

func deleteMember(r *request) error {
	return r.sendNothing(r.service.Remove(r.ctx, r.caller, r.address(), r.ids[1]))
}
