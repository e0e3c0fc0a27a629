package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
)

// Number is a score's exact text, such as "9007199254740993" or "61.250". It
// never passes through a float. Boards made through the Redis protocol can
// also hold "inf" and "-inf". The empty Number means none.
type Number string

// Int returns n as a Number.
func Int(n int64) Number { return Number(strconv.FormatInt(n, 10)) }

// Float returns the shortest Number that reads back as f.
func Float(f float64) Number { return Number(strconv.FormatFloat(f, 'f', -1, 64)) }

// Int64 returns the value of a whole Number.
func (n Number) Int64() (int64, error) { return strconv.ParseInt(string(n), 10, 64) }

// Float64 returns the nearest float.
func (n Number) Float64() (float64, error) { return strconv.ParseFloat(string(n), 64) }

// MarshalJSON writes a JSON number, or a string if n is not spelled like one.
func (n Number) MarshalJSON() ([]byte, error) { return appendNumber(nil, n), nil }

// UnmarshalJSON reads a JSON number or string.
func (n *Number) UnmarshalJSON(data []byte) error {
	if data[0] == '-' || isDigit(data[0]) {
		*n = Number(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(n))
}

// Value is the number in one field of a board.
type Value struct {
	Field  string
	Number Number
}

// Values holds a score with several fields. Its JSON form is an object, whose
// order it keeps.
type Values []Value

// Get returns the number of the named field, or the empty Number.
func (v Values) Get(field string) Number {
	for _, value := range v {
		if value.Field == field {
			return value.Number
		}
	}
	return ""
}

// MarshalJSON writes an object.
func (v Values) MarshalJSON() ([]byte, error) { return appendValues(nil, v), nil }

// UnmarshalJSON reads an object.
func (v *Values) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, err := decoder.Token(); err != nil || open == nil {
		return err
	} else if open != json.Delim('{') {
		return errors.New("fields must be an object")
	}
	*v = nil
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		var value Value
		value.Field, _ = name.(string)
		if err := decoder.Decode(&value.Number); err != nil {
			return err
		}
		*v = append(*v, value)
	}
	return nil
}
