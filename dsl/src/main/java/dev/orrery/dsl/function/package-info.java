/** Intrinsic functions: checked in a plan, folded in a topology, evaluated at run time. */
package dev.orrery.dsl.function;
