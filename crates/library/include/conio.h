#ifndef _CONIO_H
#define _CONIO_H
/* The compiler leaves out a call of these that stands alone. Nothing defines them. */
int getch(void), getche(void); /* a pause */
void clrscr(void); /* there is no screen to clear */
#endif
