import { render } from 'preact';
import { App } from './app.js';
import './theme.css';
import './page.css';

const data = JSON.parse(document.getElementById('data')?.textContent ?? '');
render(<App data={data} />, document.getElementById('page') as HTMLElement);
