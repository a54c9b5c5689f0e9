package dev.orrery.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the name of the person or program that asks, which the journal keeps. A name that could be
 * taken for a {@link Caller}'s or a schedule's is kept escaped: {@code web/alice} becomes {@code
 * web%2Falice}. The same holds for the name in a request object.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface RequestedBy {}
