"""Works out what the page, the terminal and the exports show: days, stories, notices and search results."""
