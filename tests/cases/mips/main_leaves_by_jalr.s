# A call of main's own return address ends the program, so the 2 is never printed.
main:   li    $a0, 1
        li    $v0, 1
        syscall
        jalr  $ra
        li    $a0, 2
        syscall
