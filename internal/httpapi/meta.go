package httpapi

// meta reads a submission's meta. Its depth is counted from the submission, so
// what is taken alone is also taken in a list.
func (d *decoder) meta() []byte { return d.document("meta", 1) }

// CheckMeta tells whether the API takes the JSON value meta in a submission.
func CheckMeta(meta []byte) error {
	var d decoder
	d.start(meta)
	d.meta()
	return d.finish()
}
