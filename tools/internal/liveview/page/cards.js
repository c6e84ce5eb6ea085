// Shows the questions of ask_user and --confirm.

function renderCards() {
  const cards = connection === 'open' ? state.cards : [];
  syncChildren(byId('cards'), cards, ({ id }) => id, makeCard, updateCard);
}

/** @param {HTMLElement} form @param {Card} card */
function updateCard(form, card) {
  form.querySelector('.show')?.toggleAttribute('hidden', card.session === state.session);
}

/** @param {Card} card @returns {HTMLElement} */
function makeCard(card) {
  const answer = (/** @type {object} */ fields) => send('answer', { card: card.id, ...fields });
  const title = card.isApproval ? 'The agent needs your approval' : 'The agent asks you';
  const form = make('form', 'card', make('h2', '', title), make('p', '', card.message));
  form.ariaLabel = title;
  const buttons = make('div', 'buttons');
  if (card.isApproval) {
    buttons.append(makeButton('Allow', () => answer({ accept: true }), 'primary'));
  } else if (card.choices) {
    buttons.append(...card.choices.map((label, index) => makeButton(label, () => answer({ accept: true, index }))));
  } else {
    const text = make('input', '');
    text.ariaLabel = 'Answer';
    text.placeholder = 'An answer for the agent, if any';
    text.autocomplete = 'off';
    text.maxLength = 5000;
    form.append(text);
    buttons.append(make('button', 'primary', 'Done'));
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      answer({ accept: true, text: text.value });
    });
  }
  buttons.append(makeButton(card.isApproval ? 'Deny' : 'Decline', () => answer({ accept: false })));
  buttons.append(makeButton('Show its page', () => chooseSession(card.session), 'show'));
  form.append(buttons);
  return form;
}
