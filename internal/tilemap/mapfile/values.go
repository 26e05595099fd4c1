package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

var errHuge = errors.New("too large a number")

// Int is a whole number, which a script may have written as 32.0 or "32".
type Int int32

// UnmarshalJSON takes null for 0.
func (n *Int) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	return n.UnmarshalText(bytes.Trim(text, `"`))
}

// UnmarshalText reads an XML attribute.
func (n *Int) UnmarshalText(text []byte) error {
	switch value, err := strconv.ParseFloat(string(bytes.TrimSpace(text)), 64); {
	case math.Abs(value) >= 1<<29: // Three can be added without overflow.
		return fmt.Errorf("%.20s is %w", text, errHuge)
	case err != nil || value != math.Trunc(value):
		return fmt.Errorf("%.20q is not a whole number", text)
	default:
		*n = Int(value)
		return nil
	}
}

// ID is a tile's number, which may be spelled as an [Int] may.
type ID uint32

// UnmarshalJSON takes null for 0.
func (id *ID) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	return id.UnmarshalText(bytes.Trim(text, `"`))
}

// UnmarshalText reads an XML attribute.
func (id *ID) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(string(bytes.TrimSpace(text)), 64)
	if err != nil || value < 0 || value > math.MaxUint32 || value != math.Trunc(value) {
		return fmt.Errorf("%.20q is no tile's number", bytes.TrimSpace(text))
	}
	*id = ID(value)
	return nil
}

// Value is a string, which in JSON may be any value: a number or a boolean is as it was spelled, and
// null, a list or an object is empty.
type Value string

// UnmarshalJSON takes any value.
func (v *Value) UnmarshalJSON(value []byte) (err error) {
	switch jsontext.Value(value).Kind() {
	case 'n', '[', '{':
		value = nil
	case '"':
		value, err = jsontext.AppendUnquote(nil, value)
	}
	*v = Value(value)
	return err
}

// Text is a [Value] that has been cut to [MaxName].
type Text string

// Text cuts the value.
func (v Value) Text() Text { return Text(Clip(string(v), MaxName)) }

// UnmarshalJSON takes any value.
func (t *Text) UnmarshalJSON(value []byte) error {
	var v Value
	err := v.UnmarshalJSON(value)
	*t = v.Text()
	return err
}

// UnmarshalText reads an XML attribute.
func (t *Text) UnmarshalText(text []byte) error {
	*t = Value(text).Text()
	return nil
}

// Bool returns nil unless the text says true or false, in the way of either syntax.
func (t Text) Bool() *bool {
	if value, err := strconv.ParseBool(string(t)); err == nil {
		return &value
	}
	return nil
}

// CSV reads the values of a layer of some size, which are between commas.
func (f *File) CSV(layer Text, text []byte, width, height int) ([]ID, error) {
	text = bytes.TrimSuffix(bytes.TrimSpace(text), []byte(","))
	count := bytes.Count(text, []byte(",")) + min(len(text), 1)
	if err := f.CheckLength(layer, count, width, height); err != nil || count == 0 {
		return nil, err
	}
	values := make([]ID, 0, count)
	for field := range bytes.SplitSeq(text, []byte(",")) {
		var value ID
		if err := value.UnmarshalJSON(bytes.TrimSpace(field)); err != nil {
			return nil, f.Refuse(Malformed, "at value %d of the layer %q, %v", len(values)+1, layer, err)
		}
		values = append(values, value)
	}
	return values, nil
}

// CheckLength refuses a layer that does not have one value for each cell.
func (f *File) CheckLength(layer Text, count, width, height int) error {
	if want := int64(width) * int64(height); int64(count) != want || width < 0 {
		return f.Refuse(WrongLength, "the layer %q has %d values, where %d × %d cells need %d", layer, count, width, height, want)
	}
	return nil
}
