package sheet

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"golang.org/x/text/width"
)

var (
	numberNoise = strings.NewReplacer("\u202F", " ", "\u2009", " ", "’", " ", "'", " ", "−", "-")
	plainNumber = regexp.MustCompile(`^[-+]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})([eE][-+]?\d{1,2})?$`)
	// groupedNumber has the sign, the groups, the mark between them, and any decimal mark and decimals.
	groupedNumber = regexp.MustCompile(`^([-+]?)([1-9]\d{0,2}(?:([., ])\d{3}){1,9})(?:([.,])(\d{1,30}))?$`)
)

// number reads one as any spreadsheet may have written it, and returns it as JSON spells it.
func (d Dialect) number(cell string, whole bool) (string, *misread) {
	text := numberNoise.Replace(width.Fold.String(fold(cell)))
	if found := groupedNumber.FindStringSubmatch(text); found != nil {
		sign, groups, mark, point, decimals := found[1], found[2], found[3], found[4], found[5]
		ungrouped := sign + strings.ReplaceAll(groups, mark, "")
		switch decimalMark := map[Dialect]string{Commas: ".", Semicolons: ","}[d]; {
		case mark == point:
		case mark == " " || point != "" || strings.Count(groups, mark) > 1:
			text = ungrouped + "." + decimals
		// What is left is like 1,234. The file's dialect and the field's type must agree on what that is.
		case whole && mark != decimalMark && (decimalMark != "" || !strings.HasSuffix(groups, "000")):
			text = ungrouped
		case whole || mark != decimalMark:
			return "", &misread{
				fmt.Sprintf("%s could be %s or a number with decimals", brief(cell), ungrouped),
				"write it with no thousands separator, or with more or fewer than three decimals",
			}
		}
	}
	if !plainNumber.MatchString(text) {
		return "", &misread{brief(cell) + " is not a number", "write one such as 1200 or 0.5, with no unit or % sign"}
	}
	return shortest(strings.Replace(text, ",", ".", 1)), nil
}

// shortest spells a number with no exponent and no needless zeros. It leaves alone one that would be very long.
func shortest(number string) string {
	if !plainNumber.MatchString(number) {
		return number
	}
	value, _ := new(big.Rat).SetString(number)
	places, _ := value.FloatPrec()
	return value.FloatString(places)
}
