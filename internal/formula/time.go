package formula

import (
	"time"

	"github.com/expr-lang/expr/ast"
)

var nanosPerSecond = integer(int64(time.Second))

func (v Value) time() time.Time {
	if v.more != nil {
		return time.Unix(0, v.n).In(v.more.zone)
	}
	return time.Unix(0, v.n).UTC()
}

func (e *Env) date(v Value) Value {
	e.read(len(v.text))
	layout := time.RFC3339
	if len(v.text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	t, err := time.Parse(layout, v.text)
	if err != nil || !time.Unix(0, t.UnixNano()).Equal(t) {
		e.fail("date needs a day or an RFC 3339 time within the years 1678 to 2261, not %s", v)
	}
	return Value{kind: Time, n: t.UnixNano()}
}

func (e *Env) later(t, seconds Value) Value {
	nanos := e.add(integer(t.n), e.round(e.multiply(seconds, nanosPerSecond)))
	if nanos.more != nil {
		e.fail("a time falls outside the years 1678 to 2261")
	}
	t.n = nanos.n
	return t
}

var timeParts = map[string]func(time.Time) int64{
	"Year":      func(t time.Time) int64 { return int64(t.Year()) },
	"Month":     func(t time.Time) int64 { return int64(t.Month()) },
	"Day":       func(t time.Time) int64 { return int64(t.Day()) },
	"Weekday":   func(t time.Time) int64 { return int64(t.Weekday()) },
	"Hour":      func(t time.Time) int64 { return int64(t.Hour()) },
	"Minute":    func(t time.Time) int64 { return int64(t.Minute()) },
	"Unix":      time.Time.Unix,
	"UnixMilli": time.Time.UnixMilli,
}

// method compiles a call on a time, which is the only kind to have any.
func (c *compiler) method(callee *ast.MemberNode, args []ast.Node) term {
	name := c.literal(callee.Property, "a method")
	t := c.operand(callee.Node, Time, name+"()")
	switch part := timeParts[name]; {
	case part != nil && len(args) == 0:
		return term{func(e *Env) Value { return integer(part(t.run(e).time())) }, Number}
	case name == "Format" && len(args) == 1:
		layout := c.literal(args[0], "the layout")
		return term{func(e *Env) Value {
			e.spend(len(layout))
			return text(t.run(e).time().Format(layout))
		}, Text}
	case name == "In" && len(args) == 1:
		zone := &more{zone: c.zone(args[0])}
		return term{func(e *Env) Value { return Value{kind: Time, n: t.run(e).n, more: zone} }, Time}
	}
	return c.refuse(callee, `a time has Year(), Month(), Day(), Weekday(), Hour(), Minute(), Unix(), UnixMilli(), Format("2006-01") and In(timezone("Asia/Shanghai"))`)
}

func (c *compiler) zone(node ast.Node) *time.Location {
	if call, ok := node.(*ast.BuiltinNode); ok && call.Name == "timezone" && len(call.Arguments) == 1 {
		name := c.literal(call.Arguments[0], "the zone")
		// Local would differ between nodes.
		if zone, err := time.LoadLocation(name); err == nil && name != "Local" {
			return zone
		}
	}
	c.refuse(node, `In needs an IANA zone, as in timezone("Asia/Shanghai")`)
	return nil
}
