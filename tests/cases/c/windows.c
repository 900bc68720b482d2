/* Saved on Windows: äö, "quotes", // and # @fn f(x)
 */
  #  include<stdio.h> // trailing
#define N /* inside */ 3 // after
#define M (N + \
  1)
int	main ( )
{
	int x/**/=/***/N; // caf� ; " \
	x = 99;
	int *p = &x, y;;
	scanf("%d",&y); /* two */ printf("%d\n",12/ *p*M /*
	*/ + y);
	return 0;
}