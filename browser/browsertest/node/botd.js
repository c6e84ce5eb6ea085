// Runs BotD on the coherence page and posts its verdict there.
import { load } from '@fingerprintjs/botd';

load({ monitoring: false })
  .then((detector) => detector.detect())
  .then((verdict) => fetch('/verdict', { method: 'POST', body: JSON.stringify(verdict) }));
