package scorefile

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A spreadsheet guesses at every cell of a CSV file, quoted or not: 007 turns
// into 7, MAR1 into a date, and =1+1 is run. The formula ="007" is the one form
// that Excel, LibreOffice and Google Sheets all show as the text itself.

var (
	truthWords = wordSet("true false wahr falsch vrai faux verdadero falso verdadeiro vero waar onwaar истина ложь")
	// dateWords start the names of months and weekdays in the common locales,
	// and the currencies that are written with letters.
	dateWords = wordSet("jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun " +
		"mär mrz mai okt dez fév avr jui aoû déc ene abr ago dic fev set out gen mag giu lug ott " +
		"r kr fr rp rm rs zł chf eur usd gbp")
	totalWords = wordSet("total totals sum subtotal grandtotal summe gesamt totale totaal итого 合计 总计 合計 總計 합계")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// staysText reports whether id comes back from a spreadsheet, and from Reader,
// as it is. It errs on the side of false.
func staysText(id string) bool {
	first, _ := utf8.DecodeRuneInString(id)
	last, _ := utf8.DecodeLastRuneInString(id)
	if !unicode.IsLetter(first) || unicode.IsSpace(last) {
		return false
	}
	lower := strings.ToLower(id)
	if !strings.ContainsFunc(lower, unicode.IsDigit) {
		return !truthWords[lower] && !namesTotal([]byte(id))
	}
	word := []rune(lower[:strings.IndexFunc(lower, func(r rune) bool { return !unicode.IsLetter(r) })])
	return !dateWords[string(word[:min(3, len(word))])]
}

// protect returns a cell that a spreadsheet shows as id.
func protect(id string) string {
	if staysText(id) {
		return id
	}
	return `="` + strings.ReplaceAll(id, `"`, `""`) + `"`
}

// unprotect undoes protect. Any other formula is just text.
func unprotect(cell []byte) []byte {
	if len(cell) < len(`=""`) || cell[0] != '=' || cell[1] != '"' || cell[len(cell)-1] != '"' {
		return cell
	}
	inside := cell[2 : len(cell)-1]
	quotes := bytes.Count(inside, []byte(`"`))
	switch {
	case quotes == 0:
		return inside
	case quotes != 2*bytes.Count(inside, []byte(`""`)):
		return cell
	}
	return bytes.ReplaceAll(inside, []byte(`""`), []byte(`"`))
}

var rounded = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)

// isRounded reports whether id is what a spreadsheet saves of 12 or more digits: 1.23457E+11.
func isRounded(id []byte) bool { return len(id) > 3 && id[len(id)-3] == '+' && rounded.Match(id) }

// namesTotal reports whether member, which is not empty, is the label of a row of sums.
func namesTotal(member []byte) bool {
	// Every row comes here, and most ids end in a digit or are too long.
	if len(member) > len("Grand Total:") || leadingDigits(member[len(member)-1:]) > 0 {
		return false
	}
	return totalWords[strings.TrimSuffix(fold(string(member)), ":")]
}
