import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';

const countries = ['Norway', 'North Macedonia', 'Peru'].map((label) => ({ label, value: label.slice(0, 4).toLowerCase() }));

function Order() {
  const [order, setOrder] = useState({ name: 'old', code: '', day: '', gift: false, size: 's', country: '', tags: [], stars: 0 });
  const [saved, setSaved] = useState('');
  const set = (name, read = (target) => target.value) => (event) => setOrder({ ...order, [name]: read(event.target) });
  const submit = async (event) => {
    event.preventDefault();
    await fetch('/order', { method: 'POST', body: JSON.stringify(order) });
    setSaved(`Thanks, ${order.name}`);
  };
  return (
    <form onSubmit={submit}>
      <label>Name <input value={order.name} onChange={set('name')} /></label>
      <label>Code <input value={order.code} onChange={set('code', (target) => target.value.toUpperCase())} /></label>
      <label>Frozen <input value="fixed" onChange={() => {}} /></label>
      <label>Day <input type="date" value={order.day} onChange={set('day')} /></label>
      <label><input type="checkbox" checked={order.gift} onChange={set('gift', (target) => target.checked)} /> Gift</label>
      <label>Size <select value={order.size} onChange={set('size')}><option>s</option><option>l</option></select></label>
      <Select aria-label="Country" options={countries} onChange={(option) => setOrder({ ...order, country: option.value })} />
      <Select aria-label="Tags" isMulti options={countries} onChange={(options) => setOrder({ ...order, tags: options.map((o) => o.value) })} />
      <span onClick={() => setOrder({ ...order, stars: 5 })}>Five stars</span>
      <button>Order</button>
      <p>{saved}</p>
    </form>
  );
}

function Catalogue() {
  const [page, setPage] = useState(1);
  const [items, setItems] = useState([]);
  useEffect(() => {
    fetch(`/items?page=${page}`).then((reply) => reply.json()).then(setItems);
  }, [page]);
  return (
    <main>
      <ul>{items.map((item, i) => <li key={i}><a href={`/item/${item}`}>Item {item}</a></li>)}</ul>
      <button disabled={page === 3} onClick={() => setPage(page + 1)}>Next</button>
    </main>
  );
}

createRoot(document.getElementById('root')).render(location.pathname === '/catalogue' ? <Catalogue /> : <Order />);
