// The controls. Each is a native element with a label, so keyboards and screen readers know it.

import type { ComponentChildren, JSX, RefObject } from "preact";
import { useId, useState } from "preact/hooks";
import { Icon, type IconName } from "./icons.js";

export interface FieldProps<T> {
  label: string;
  help?: string;
  value: T;
  disabled?: boolean;
  onChange(value: T): void;
}

export interface Choice<T> {
  value: T;
  label: string;
  disabled?: boolean;
}

/** `stained-glass` as "Stained glass". */
export const titled = (name: string): string =>
  (name.replace(/[-_]+/g, " ").trim() || name).replace(/^./, (letter) => letter.toUpperCase());

export const choicesOf = <T extends string>(names: readonly T[]): Choice<T>[] =>
  names.map((value) => ({ value, label: titled(value) }));

export function IconButton(props: {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick(): void;
}): JSX.Element {
  const { icon, label, ...rest } = props;
  return (
    <button type="button" class="square" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

export function CopyButton(props: {
  icon: IconName;
  label: string;
  text(): string;
  onFailure(): void;
}): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(props.text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <button type="button" onClick={() => copy().catch(props.onFailure)}>
      <Icon name={isCopied ? "check" : props.icon} />
      <span class="words" aria-live="polite">
        {isCopied ? "Copied" : props.label}
      </span>
    </button>
  );
}

export function Row(props: {
  id: string;
  label: string;
  help?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="row" title={props.help}>
      <label for={props.id}>{props.label}</label>
      {props.children}
      {props.help && <p class="help">{props.help}</p>}
    </div>
  );
}

export function ColorPicker(props: FieldProps<string>): JSX.Element {
  const id = useId();
  return (
    <Row id={id} {...props}>
      <input
        type="color"
        {...{ id, value: props.value }}
        aria-description={props.help}
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
      <code class="reading">{props.value}</code>
    </Row>
  );
}

/** The browser's file chooser, which opens at `input.current.click()`. */
export function FileInput(props: {
  input: RefObject<HTMLInputElement | null>;
  accept?: string;
  onFiles(files: File[]): void;
}): JSX.Element {
  return (
    <input
      type="file"
      ref={props.input}
      accept={props.accept}
      multiple
      hidden
      onChange={({ currentTarget: chooser }) => {
        props.onFiles([...(chooser.files ?? [])]);
        chooser.value = "";
      }}
    />
  );
}

export function Switch(props: FieldProps<boolean>): JSX.Element {
  return (
    <>
      <label class="switch" title={props.help}>
        <input
          type="checkbox"
          checked={props.value}
          disabled={props.disabled}
          onChange={(event) => props.onChange(event.currentTarget.checked)}
        />
        {props.label}
      </label>
      <p class="help">{props.help}</p>
    </>
  );
}

type ChoiceProps<T> = FieldProps<T> & { choices: Choice<T>[] };

export function Menu<T extends string>(props: ChoiceProps<T> & { id?: string }): JSX.Element {
  return (
    <select
      class="wide"
      id={props.id}
      aria-label={props.id ? undefined : props.label}
      value={props.value}
      disabled={props.disabled}
      onChange={(event) => props.onChange(event.currentTarget.value as T)}
    >
      {props.choices.map(({ value, label, disabled }) => (
        <option key={value} value={value} disabled={disabled}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function MenuRow<T extends string>(props: ChoiceProps<T>): JSX.Element {
  const id = useId();
  return (
    <Row id={id} {...props}>
      <Menu {...props} id={id} />
    </Row>
  );
}

export function TextRow(props: FieldProps<string> & { suggestions: string[] }): JSX.Element {
  const id = useId();
  return (
    <Row id={id} {...props}>
      <input
        type="text"
        class="wide"
        {...{ id, value: props.value, disabled: props.disabled, list: `${id}-list` }}
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
      <datalist id={`${id}-list`}>
        {props.suggestions.map((text) => (
          <option key={text} value={text} />
        ))}
      </datalist>
    </Row>
  );
}

/** Radio buttons that look like one bar. */
export function Segments<T extends string>(props: ChoiceProps<T>): JSX.Element {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={props.label}>
      {props.choices.map(({ value, label, disabled }) => (
        <label key={value}>
          <input
            type="radio"
            {...{ name, checked: value === props.value, disabled: disabled || props.disabled }}
            onChange={() => props.onChange(value)}
          />
          {label}
        </label>
      ))}
    </div>
  );
}

export function Section(props: {
  title: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section aria-label={props.title}>
      <header>
        <h3>{props.title}</h3>
        {props.action}
      </header>
      {props.children}
    </section>
  );
}
