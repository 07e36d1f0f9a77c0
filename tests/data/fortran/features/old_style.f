C     Fixed form, with an included common block and a Cray pointer.
      SUBROUTINE OLD_ STYLE
      INCLUDE 'mixed.inc'
      REAL W(9), PAIR(2)
      COMPLEX BOTH
      EQUIVALENCE (PAIR, BOTH)
      POINTER (P, W)
      DATA PAIR /1.0, 2.0/
      P = ADDRESS
      DO 10 I = 1, 3
   10 LONG(I) = LONG(I) +                                               IGNORED
     &          W(I)
      PRINT *, 'common', WORD, SHORT, BOTH
      END
