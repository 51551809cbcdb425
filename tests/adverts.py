"""Scripts, written for these tests, of things that a station airs again and again. All are fiction."""

ADVERTS = (
    "Is your old sofa letting you down? At Sofa Barn the winter sale is now on, with up to fifty percent off every "
    "sofa and armchair. Visit our showroom on the ring road. Hurry, the sale ends Sunday.",
    "Tired of paying too much for car insurance? Switch to Harbour Direct and you could save two hundred pounds. "
    "Get your free quote online today. Terms and conditions apply.",
    "Hot from the oven and at your door in thirty minutes. Order online from Pizza Orchard tonight and get a second "
    "pizza half price. Pizza Orchard. You will love every slice.",
    "Sunshine is closer than you think. Bluebird Holidays has seven nights by the sea from just three hundred pounds, "
    "flights included. Book now at bluebird holidays dot com.",
    "When did you last have your eyes tested? Come in to Clearview Opticians, where our friendly experts will help you "
    "find the perfect glasses. Ask about our two for one offer in store.",
    "Big ideas need fast broadband. Meadow Fibre is now in your street, for only twenty pounds a month. Sign up today "
    "and installation is free. Subject to availability.",
)

NOTICES = (
    "This is an emergency warning for residents of Millbrook. The river is rising quickly. Leave your home now and "
    "move to higher ground. Do not drive through flood water. For details, visit the council website or call us.",
    "The headlines. The government said today that energy prices will fall in April. Officials reported that shops "
    "had their best month for a year. And police have arrested two men after a fire at a furniture store.",
    "The forecast for the coast. Showers will clear by noon, leaving a fresh and sunny afternoon. Temperatures will "
    "reach twelve degrees, and a frost is expected this weekend.",
)
