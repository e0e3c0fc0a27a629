package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const million = 1_000_000

// printHeading starts a Markdown table. Rows follow as they are measured.
func printHeading(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	printRow(columns...)
	fmt.Println("|---|" + strings.Repeat("--:|", len(columns)-1))
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// verdict fills a target's cell. A target applies only at the size that it was set for.
func verdict(target string, applies, met bool) string {
	switch {
	case !applies:
		return ""
	case met:
		return target + ": met"
	default:
		return target + ": **missed**"
	}
}

var english = message.NewPrinter(language.English)

func whole(n float64) string         { return english.Sprintf("%.0f", n) }
func times(ratio float64) string     { return fmt.Sprintf("%.2f×", ratio) }
func millis(d time.Duration) string  { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
func megabytes(bytes int) string     { return whole(float64(bytes)/million) + " MB" }

// count writes a number in the form that parseCount reads.
func count(n int) string {
	switch {
	case n%million == 0:
		return strconv.Itoa(n/million) + "M"
	case n%1000 == 0:
		return strconv.Itoa(n/1000) + "k"
	default:
		return strconv.Itoa(n)
	}
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(strings.NewReplacer("k", "000", "M", "000000").Replace(text))
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a count such as 500, 10k or 1M", text)
	}
	return n, nil
}
