package keys

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// confusableGroups holds space-separated groups of lower-case characters that, in either case, are visually confusable
// with the first of their group. "i" is in the group of "l" because of upper-case "I".
const confusableGroups = "" +
	"aаαɑꭺꓮ bвβьʙƅᏼꓐ cсᴄꮯꓚ dԁꭰꓓ eеεꭼꓰ fꓝ gɡɢԍցꮐꓖ hнηһʜհꮋꓧ jјϳȷյꭻꓙ kкκĸᴋꮶꓗ li1ıɩɪǀіӏιاוןⲓꮮꓲꓡ mмμᴍꮇꓟ nνɴոꓠ " +
	"o0оοᴏօ٥ه०০๐໐ဝ〇ⲟסꓳ pрρᴘꮲꓑ qԛզ rꭱꓣ sѕꜱտꮪꓢ tтτᴛꭲꓔ uսᴜʋꓴ vѵᴠꮩꓦ wԝѡᴡաꮃꓪ xхχꓫ yуυүʏꓬ zζᴢꮓꓜ -ー一 " +
	"3зʒ 6б гγ пπ фφ へヘ 二ニ 八ハ 力カ 卜ト 口ロ 夕タ 工エ"

// FoldName returns the uniqueness key of name. Names that differ only in case or in confusable characters have the same
// key. Keys are stored, so a change here needs a migration that refolds every name.
func FoldName(name string) string {
	// ToLower is needed because case folding alone swaps the two cases of Cherokee.
	folded := norm.NFKD.String(strings.ToLower(cases.Fold().String(norm.NFKD.String(name))))
	return strings.Map(func(r rune) rune {
		if r == '\u0307' {
			return -1 // a combining dot above is invisible on i and j
		}
		if index := strings.IndexRune(confusableGroups, r); index >= 0 && r != ' ' {
			return []rune(confusableGroups[strings.LastIndexByte(confusableGroups[:index], ' ')+1:])[0]
		}
		return r
	}, folded)
}

// hasMixedScripts reports whether name violates the "highly restrictive" level of Unicode UTS #39, which allows one
// script, or the combinations used in Japanese, Chinese or Korean.
func hasMixedScripts(name string) bool {
	var usedScripts []string
	for _, r := range name {
		if script := findScript(r); script != "Common" && script != "Inherited" && !slices.Contains(usedScripts, script) {
			usedScripts = append(usedScripts, script)
		}
	}
	allowedCombinations := [][]string{
		{"Latin", "Han", "Hiragana", "Katakana"},
		{"Latin", "Han", "Bopomofo"},
		{"Latin", "Han", "Hangul"},
	}
	return len(usedScripts) > 1 && !slices.ContainsFunc(allowedCombinations, func(allowed []string) bool {
		return !slices.ContainsFunc(usedScripts, func(script string) bool { return !slices.Contains(allowed, script) })
	})
}

func findScript(r rune) string {
	for script, table := range unicode.Scripts {
		if unicode.Is(table, r) {
			return script
		}
	}
	return ""
}

func isRightToLeft(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return slices.Contains([]bidi.Class{bidi.R, bidi.AL, bidi.AN}, properties.Class())
}
