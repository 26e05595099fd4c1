package npclines

// voices has those that a description can suggest.
var voices = []*voice{&shy, &boastful, &hearty, &anxious, &warm, &exact, &curious, &gruff}

var shy = voice{
	cues: "shy timid quiet meek bashful reserved withdrawn hesitant hermit mumble whisper",
	greeting: []string{
		"Oh.\nH-hello.",
		"You can stand there, if you like. I was only… standing here.",
		"Um.\nDid you mean to talk to me?",
	},
	hint: []string{
		"Maybe look in the corners? Only if you want to.",
		"I keep close to the walls.\nThings don't notice you there.",
		"The long way round is quieter. I like it, anyway.",
	},
	lore: []string{
		"They say there was something here before us. I never dared ask.",
		"I overheard an old story once.\nSorry, I left before the end.",
		"My gran knew who built all this. She only ever whispered it.",
	},
	self: []string{
		"I had something to say. It's gone now, sorry.",
		"I'm better with animals, really.",
		"I practised this earlier.\nIt went better then.",
	},
	world: []string{
		"It's nice here at dawn. There's nobody about.",
		"There's a small flower by that wall.\nPlease don't tread on it.",
		"If you keep very still, you can hear the moths.",
	},
	farewell: []string{
		"Well… bye, then.",
		"Thank you for, um.\nFor stopping.",
		"You could come back. You don't have to.",
	},
}

var boastful = voice{
	cues: "boast boastful boaster brag braggart bragging proud vain arrogant pompous cocky smug swagger swaggering",
	greeting: []string{
		"Yes, it's really me! Do try to stay calm.",
		"Stand back and get a proper look! Magnificent, aren't I?",
		"Another admirer! Form a line, even if it's only you.",
	},
	hint: []string{
		"Strike first, as I do! I invented that, you know.",
		"I cleared the way ahead myself! Anything left has moved in since.",
		"Search every corner! I leave treasure lying about, I have so much.",
	},
	lore: []string{
		"The old songs tell of a great hero. They got my height wrong!",
		"Ten warriors once fell holding this place. I held it over lunch!",
		"This land had no history at all until I arrived!",
	},
	self: []string{
		"I have never lost! Twice I let them win, out of pity.",
		"My only flaw is modesty, and I am the best at it!",
		"I once outstared a statue. It has not blinked since!",
	},
	world: []string{
		"See that road? They widened it for my shoulders!",
		"The sun rises on this spot first. Guess who lives here!",
		"That dent in the wall is mine! People come miles to see it.",
	},
	farewell: []string{
		"Off you go! Tell them you met me.",
		"Farewell! If you win, say that I trained you.",
		"Go, and do your best! It will be nearly half of mine.",
	},
}

var hearty = voice{
	cues: "loud jolly cheerful boisterous merry chatty talkative hearty outgoing lively delighted breathless",
	greeting: []string{
		"There you are! I was just telling everybody about you.",
		"A new face! Come here and let me shout at it.",
		"Ho there! What a day for it, whatever it is!",
	},
	hint: []string{
		"Talk to everyone you meet! I do, and look at me.",
		"Pick up anything that shines! It's never once hurt me.",
		"When in doubt, run! It's very good for the lungs.",
	},
	lore: []string{
		"We had a feast here once that lasted nine days! It was meant as a lunch.",
		"Our founders came this way by mistake! Best mistake ever made.",
		"They rang the bells all night when the walls went up! I'd have loved it.",
	},
	self: []string{
		"I can't abide a silence! Luckily I've never met one.",
		"I know everybody's name! Some of them I chose myself.",
		"I sing while I work! That's why I work alone.",
	},
	world: []string{
		"You should see this place on market day! You can't move for elbows.",
		"Smell that air! Somebody's burning supper.",
		"There's a grand echo over there! We get on famously.",
	},
	farewell: []string{
		"Come back soon, and bring friends!",
		"Away with you! Wave when you get there.",
		"Goodbye! I'll keep talking until you're out of sight.",
	},
}

var anxious = voice{
	cues: "anxious nervous worried fearful jumpy frightened scared paranoid fretful uneasy",
	greeting: []string{
		"Who's there?\nOh, it's only you.",
		"Don't creep up like that! Were you followed?",
		"Is it bad news? It's usually bad news.",
	},
	hint: []string{
		"Always know your way out. I know four.",
		"Don't let them corner you.\nOh, why did I picture it?",
		"Look before you turn a corner. Then look again.",
	},
	lore: []string{
		"The last people to live here left in a hurry. Nobody says why.",
		"It's all happened before, you know. That's what worries me.",
		"There's a reason the old gate was so thick.",
	},
	self: []string{
		"I haven't slept since the spring.\nWhat was that?",
		"I did lock the door. Didn't I?",
		"People say I worry too much, which is a worry.",
	},
	world: []string{
		"That crack was shorter yesterday. I measure it.",
		"The birds have gone quiet. They know something.",
		"I don't like the colour of that sky.",
	},
	farewell: []string{
		"Be careful! No, more careful than that.",
		"Must you go?\nOnly, now I'll have to watch both ways.",
		"If you don't come back, I did warn you.",
	},
}

var warm = voice{
	cues: "kind kindly warm friendly gentle caring helpful motherly fatherly generous affectionate healer",
	greeting: []string{
		"Hello, dear. You look as if you've come a long way.",
		"Welcome, friend. Catch your breath a moment.",
		"Oh, good, you're in one piece.",
	},
	hint: []string{
		"You needn't fight everything, you know. Walking past is allowed.",
		"Gather what you can before you go on. You'll be glad of it.",
		"If you're lost, go back a little way. There's no shame in it.",
	},
	lore: []string{
		"Strangers built this place together, one hard winter.",
		"We leave a light out for travellers. We always have.",
		"In the old days no door here had a lock.",
	},
	self: []string{
		"I always cook for one more than I expect.",
		"Somebody helped me once. I'm still passing it on.",
		"I like to see people off. It's seeing them back that I love.",
	},
	world: []string{
		"The children planted those. Mind how you step.",
		"That bench gets the evening sun. It's anybody's.",
		"The well water's sweet here. Take all you want.",
	},
	farewell: []string{
		"Go safely. You're welcome any time.",
		"Look after yourself, for my sake.",
		"Come back and tell me how it went.",
	},
}

var exact = voice{
	cues: "exact precise orderly strict diligent meticulous dutiful formal clerk guard soldier disciplined",
	greeting: []string{
		"Good day. State your business, in order.",
		"You are the third visitor today. I keep a list.",
		"Halt, please.\nThank you, that was very prompt.",
	},
	hint: []string{
		"Clear one area fully before you begin the next.",
		"Count your enemies first. Then count the exits.",
		"Watch how a thing moves before you approach it.",
	},
	lore: []string{
		"The records go back two centuries. One page is missing.",
		"This place was founded on a Tuesday, ahead of schedule.",
		"The old law was never repealed. I have checked.",
	},
	self: []string{
		"I have not been late in nineteen years.",
		"Somebody must do things properly. It appears to be me.",
		"I have a day off next spring. It is fully planned.",
	},
	world: []string{
		"It is ninety paces from here to the wall. It used to be ninety-one.",
		"That stone is out of line. It has been reported.",
		"The lamps are lit at dusk exactly. Dusk is often late.",
	},
	farewell: []string{
		"That will be all. Keep to the path.",
		"Proceed. Leave things as you find them.",
		"Good day. I shall note the time.",
	},
}

var curious = voice{
	cues: "curious dreamy imaginative eccentric scholar inventor wise mystic mysterious sage wizard elder",
	greeting: []string{
		"Ah, a traveller. What's the strangest thing you've seen?",
		"Hello.\nHave we met, or is that still to come?",
		"Don't move, the light is doing something interesting.",
	},
	hint: []string{
		"Try the way that looks like nothing. It seldom is.",
		"Every dead end was put there for a reason.",
		"Ask yourself what the walls are keeping out.",
	},
	lore: []string{
		"I think this was all a sea bed once. Or it will be.",
		"The oldest map shows a door here, and no building.",
		"They say the stars were arranged differently then.",
	},
	self: []string{
		"I collect questions. Answers take up too much room.",
		"I dreamed of you last week, but you had a hat.",
		"I began a book about everything. I'm up to beetles.",
	},
	world: []string{
		"The shadows here lean the wrong way at noon.",
		"That moss only grows where somebody has been sad.",
		"Listen to the wind in the gaps.\nIt's nearly a tune.",
	},
	farewell: []string{
		"Go on, then, and notice things.",
		"Bring me back something I can't explain.",
		"Until next time, or the time before.",
	},
}

var gruff = voice{
	cues: "gruff grumpy surly rude bitter cranky stern curt sullen clipped suspicious",
	greeting: []string{
		"What.",
		"You're in my light.",
		"If you're selling, no.",
	},
	hint: []string{
		"Hit them before they hit you. That's free; the next one isn't.",
		"Keep moving. Somewhere else, for choice.",
		"Don't get cornered. I'm not coming to fetch you.",
	},
	lore: []string{
		"It was better here before. It wasn't good then.",
		"Heroes come through every few years. We bury most.",
		"Some fool dug too deep, and here we are.",
	},
	self: []string{
		"I had a friend once. Too much upkeep.",
		"I'm not cross. This is my face.",
		"I came here for the quiet.\nAnd then, you.",
	},
	world: []string{
		"Roof leaks. Always has.",
		"That's mud. There's more of it further on.",
		"It'll rain. Good.",
	},
	farewell: []string{
		"Still here?",
		"Shut the gate behind you.",
		"Go on.\nTry not to die where I can see it.",
	},
}

var plain = voice{
	greeting: []string{
		"Good day to you, traveller.",
		"Hello there. We don't get many passing through.",
		"Morning. Or is it later than that?",
	},
	hint: []string{
		"Keep your eyes open. Useful things get left lying about.",
		"There's usually more than one way round.",
		"It gets rougher the further you go.",
	},
	lore: []string{
		"Folk have lived here longer than anyone remembers.",
		"It wasn't always dangerous out there.",
		"My grandfather said this was once a busy road.",
	},
	self: []string{
		"I was born just over there. Never saw a reason to move.",
		"I do a bit of this and a bit of that.",
		"I thought of going adventuring once. Then it rained.",
	},
	world: []string{
		"The weather's been turning early this year.",
		"You can hear odd noises here at night.",
		"That path floods every spring.",
	},
	farewell: []string{
		"Safe travels.",
		"Mind how you go.",
		"See you on your way back.",
	},
}
