package keys

import (
	"encoding/base64"
	"errors"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// lineProblem describes an invalid or partly ignored line of the admins file. cause never quotes the line, which may be
// part of a private key.
type lineProblem struct {
	lineNumber int
	cause      string
}

// unsupportedKeyFormat is a multi-line key format that operators paste by mistake. The whole block, from beginPrefix to
// endPrefix, yields one lineProblem.
type unsupportedKeyFormat struct{ beginPrefix, endPrefix, cause string }

func detectUnsupportedFormat(line string) (unsupportedKeyFormat, bool) {
	for _, format := range []unsupportedKeyFormat{
		{"---- BEGIN SSH2 PUBLIC KEY", "---- END",
			"this is PuTTY's multi-line form; convert it with ssh-keygen -i -f FILE, " +
				"or copy the single line at the top of PuTTYgen's window"},
		{"PuTTY-User-Key-File-", "Private-MAC:",
			"this is a PuTTY private key; remove it, and copy the single line at the top of PuTTYgen's window"},
		{"-----BEGIN PUBLIC KEY", "-----END",
			"this is a PEM public key; convert it with ssh-keygen -i -m PKCS8 -f FILE"},
		{"-----BEGIN", "-----END",
			"this is a private key; remove it, and use the line in its .pub file"},
	} {
		if strings.HasPrefix(line, format.beginPrefix) {
			return format, true
		}
	}
	return unsupportedKeyFormat{}, false
}

// parseAdminsFile returns the grants in content by fingerprint, and the problems of its lines. An invalid line never
// affects a valid one.
func parseAdminsFile(content []byte) (map[string][]grant, []lineProblem) {
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(content))
	if err != nil {
		return nil, []lineProblem{{1, "decode the file as text: " + err.Error()}}
	}
	grants := map[string][]grant{}
	var lineProblems []lineProblem
	var blockEndPrefix string
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(normaliseSpaces(text))
	for i, line := range strings.Split(text, "\n") {
		// Concatenated files contain a byte-order mark at the start of each part.
		line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if line == "" || line[0] == '#' {
			continue
		}
		if format, ok := detectUnsupportedFormat(line); ok {
			lineProblems = append(lineProblems, lineProblem{i + 1, format.cause})
			blockEndPrefix = format.endPrefix
			continue
		}
		fingerprint, g, err := parseAdminLine(line)
		switch {
		case err == nil:
			grants[fingerprint] = append(grants[fingerprint], g)
			blockEndPrefix = ""
			if hasMultipleKeys(line) {
				lineProblems = append(lineProblems, lineProblem{i + 1,
					"the line contains two keys, and only the first is used; insert a newline before the second"})
			}
			if g.noPTY {
				lineProblems = append(lineProblems, lineProblem{i + 1,
					"the key is an admin key; the options restrict and no-pty do not block the admin screen"})
			}
		case blockEndPrefix == "" || !errors.Is(err, errNotPublicKey):
			lineProblems = append(lineProblems, lineProblem{i + 1, err.Error()})
		case strings.HasPrefix(line, blockEndPrefix):
			blockEndPrefix = ""
		}
	}
	return grants, lineProblems
}

// hasMultipleKeys reports whether line contains more than one public key. Appending to a file that lacks a final
// newline causes this: the appended key becomes part of the previous key's comment.
func hasMultipleKeys(line string) bool {
	keyCount := 0
	for field := range strings.FieldsSeq(line) {
		blob, _ := base64.StdEncoding.DecodeString(field)
		if _, err := ssh.ParsePublicKey(blob); err == nil {
			keyCount++
		}
	}
	return keyCount > 1
}

var errNotPublicKey = errors.New("this is not a public key; use the whole line of a .pub file, with its type in front")

func parseAdminLine(line string) (fingerprint string, g grant, err error) {
	key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		return "", g, errNotPublicKey
	}
	if _, ok := key.(*ssh.Certificate); ok {
		return "", g, errors.New("this is a certificate; list the key itself")
	}
	for _, option := range options {
		if err := g.applyOption(option); err != nil {
			return "", g, err
		}
	}
	return ssh.FingerprintSHA256(key), g, nil
}
