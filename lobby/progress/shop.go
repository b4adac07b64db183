package progress

// LookDuration is the time after which a purchased look expires.
const LookDuration = dayDuration

// Slot is an equipment slot, which holds one look. Its values are stored.
type Slot string

// The values of Slot.
const (
	Suit  Slot = "suit"
	Flesh Slot = "flesh"
	Beam  Slot = "beam"
)

// Look is a cosmetic item in the shop. It affects only rendering.
type Look struct {
	Name  string // the look's identifier in the database
	Slot  Slot
	Title string
	Price int
}

// Outfit holds the Look.Name equipped in each slot, or "" for the default appearance.
type Outfit struct {
	Suit  string `json:"suit,omitempty"`
	Flesh string `json:"flesh,omitempty"`
	Beam  string `json:"beam,omitempty"`
}

// ListLooks returns the shop's catalogue, ordered by slot and then by price.
func ListLooks() []Look {
	return []Look{
		{"suit_hazmat", Suit, "Hazmat suit", 40},
		{"suit_arctic", Suit, "Arctic suit", 60},
		{"suit_shadow", Suit, "Shadow suit", 90},
		{"suit_gold", Suit, "Golden suit", 150},
		{"flesh_spotted", Flesh, "Spotted flesh", 40},
		{"flesh_striped", Flesh, "Striped flesh", 60},
		{"flesh_veined", Flesh, "Veined flesh", 90},
		{"flesh_glowing", Flesh, "Glowing flesh", 150},
		{"beam_red", Beam, "Red beam", 30},
		{"beam_green", Beam, "Green beam", 30},
		{"beam_violet", Beam, "Violet beam", 60},
		{"beam_rainbow", Beam, "Rainbow beam", 120},
	}
}

// FindLook returns the look whose Name is name, and whether it exists.
func FindLook(name string) (Look, bool) {
	return findFirst(ListLooks(), func(l Look) bool { return l.Name == name })
}

// ListFavouriteColours returns the stored names of the favourite colours that a profile can select at no cost.
func ListFavouriteColours() []string {
	return []string{"red", "orange", "yellow", "green", "cyan", "blue", "violet", "pink"}
}
