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

// Tiers bounds the levels of a board, and Buckets those of a histogram.
const (
	Tiers   = 50
	Buckets = 200
)

// DefinitionBytes bounds a board's definition, as JSON.
const DefinitionBytes = 256 << 10

// ProfileBytes bounds a player's profile, as compact JSON.
const ProfileBytes = 16 << 10

// Bounds of the Redis port.
const (
	RedisKeys = 1_000 // boards that have a redis_key

	CommandBytes = 64 << 20
	CommandArgs  = 1 << 20
	InlineBytes  = 64 << 10
	PatternBytes = 1 << 10

	// What a connection may send in one command, and how long it may stay, before it shows a key.
	StrangerBytes = 16 << 10
	StrangerArgs  = 10
	StrangerTime  = time.Minute

	// MultiBytes bounds the commands that a MULTI queues, and again their replies.
	MultiBytes = 128 << 20
	// MultiRows bounds the rows and keys that a MULTI copies, combines or scans.
	MultiRows = 250_000
	// ClusterRows bounds the rows that a command or MULTI changes on the cluster store,
	// where other nodes' writes wait for it, and fail after a few seconds.
	ClusterRows = 250_000

	// A client that does not read its replies may send UnreadBytes more, and is dropped after UnreadTime.
	UnreadBytes = 128 << 20
	UnreadTime  = time.Minute
)

// Bounds of timed features.
const (
	RewardRules = 100
	GrantBytes  = 2 << 10
	History     = 1_000 // submissions kept for a member
	WindowSteps = 1_000
	Webhooks    = 100
	URLBytes    = 2 << 10
)

// Bounds of streams and monitoring.
const (
	Viewers          = 10_000 // on one server, by default
	StreamRows       = 100
	RecordingSeconds = 60
)

// Bounds of what is kept about players.
const (
	Friends          = 1_000
	CombinedSegments = 16
	Winners          = 1_000 // of one draw
	RecentItems      = 100
	ActivityDays     = 366 // in one question
	RetentionPoints  = 12  // later days, weeks or months in one question
)

// Bounds of events and their formulas.
const (
	EventBytes   = 64 << 10
	EventEffects = 250_000    // events of one batch times the boards that each reaches
	EventSteps   = 25_000_000 // of all the formulas of one batch, while other writes wait
	Feeds        = 32         // items of one board's feed
	FedBoards    = 250        // boards that take one type of event
	FormulaBytes = 2 << 10
	FormulaNodes = 500
	FormulaSteps = 50_000
	RecentEvents = 1_000
	RecentSeries = 16 // for one board
)

// Bounds of guards.
const (
	RateCount = 1_000 // submissions in a rate's span, each of whose times is kept
	// AttemptPeriods is in how many periods that are still open a member's attempts are counted.
	AttemptPeriods = 1_000
	Reviews        = 10 // a member's held scores on a board, and again their flags
	ReasonBytes    = 1 << 10
)

// Bounds on all of a node's clients together.
const (
	Connections = 30_000

	// The memory that waits on clients: bodies and replies over HTTP, without and
	// with a key, and on the Redis port commands, MULTI queues and unread input, and again replies.
	StrangersHeldBytes = 32 << 20
	KeyedHeldBytes     = 64 << 20
	RedisHeldBytes     = 256 << 20
)

// Bounds of keys, tokens and the audit log.
const (
	Keys         = 1_000
	KeyPatterns  = 100
	PublicFields = 100 // of a profile, for one board
	TokenTime    = 24 * time.Hour
	AuditAge     = 400 * 24 * time.Hour
)

// ClockSkew is how far ahead of the server's clock a submission may be dated.
const ClockSkew = 5 * time.Minute

// Bounds of derived boards and leagues.
const (
	Sources       = 100
	Followers     = 100 // boards that are derived from one
	Divisions     = 100
	DivisionBytes = 200
)
