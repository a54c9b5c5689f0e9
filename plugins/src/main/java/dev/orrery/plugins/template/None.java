package dev.orrery.plugins.template;

import com.hubspot.jinjava.util.HasObjectTruthValue;

/** Python's {@code None}. Jinjava's null then means only "undefined", as Jinja tells them apart. */
enum None implements HasObjectTruthValue {
  NONE;

  @Override
  public boolean getObjectTruthValue() {
    return false;
  }

  @Override
  public String toString() {
    return "None";
  }
}
