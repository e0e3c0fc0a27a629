// Package limit names the bounds on what users send.
package limit

import "time"

// Sizes and counts.
const (
	IDBytes     = 255
	TitleBytes  = 255
	NumberBytes = 400 // the largest float, written without an exponent, has 309 digits
	MetaBytes   = 2 << 10
	BodyBytes   = 16 << 20
	JSONDepth   = 32
	Fields      = 8
	Decimals    = 18
	BatchRows   = 10_000
	PageRows    = 1_000
	Radius      = (PageRows - 1) / 2
)

// ClockSkew is how far ahead of the server's clock a submission may be dated.
const ClockSkew = 5 * time.Minute
