package modeui

// GameHelp explains the main game, humans against the virus. The home screen shows it too.
const GameHelp = "Humans burn downward and the virus grows upward. Each side has one life bar that never refills: " +
	"the Lander on the surface, and the cores deep below. Empty theirs to win.\n\n" +
	"You meet at the vents, halfway down. Vents pay stone and iron, and later drain the side that holds fewer.\n\n" +
	"Flesh must stay joined to a core. Cut a tendril, and all that lies beyond it withers."

const teamHUDHelp = "The top row has both life bars, whose pale ends are shields that return, " +
	"and who holds each vent. " +
	"At the edge of the world, marks point to vents (◆), homes (⌂ ●), enemies (×) and attacks (!). " +
	"Each job holds a worker (●); further jobs queue (+).\n\n" +
	"The Lander and the cores cannot be hurt at first, though everything else can. " +
	"Each human death costs the Lander some life. A side that is far behind gets extra energy (+comeback). " +
	"Late on, the collapse takes life from both sides until one falls."

const survivalHelp = "Everybody has one life, and the last alive wins. " +
	"Wild flesh closes in from all sides, so keep to the middle.\n\n" +
	"Crates hold weapons and bonuses. A well-lined-up hit does more. One relic lies buried: it heals in full."

const arenaHelp = "You are a cell in a round cavern. Eat the coloured specks to grow; bigger is slower. " +
	"A ring of bubbles shelters a newcomer who holds fire.\n\n" +
	"A shot costs mass, and a hit moves mass from the victim to you. " +
	"With too little you are out, and Enter brings you back."
